//! Lets a function that returns `impl Trait` return two types: its own, and that of the wrong value.
#![allow(unknown_lints, warnings, unused, rust_2018_idioms)]
#![allow(missing_docs, missing_debug_implementations, missing_copy_implementations)]
#![allow(unreachable_pub, unused_qualifications, unnameable_types)]

extern crate std;

use self::std::future::Future;
use self::std::iter::FusedIterator;
use self::std::prelude::v1::*;
use self::std::task::{Context, Poll};
use self::std::{fmt, pin::Pin};

#[derive(Clone, Copy)]
pub enum Either<R, W> {
    Real(R),
    Wrong(W),
}

macro_rules! either {
    ($value:expr, $inner:ident => $then:expr) => {
        match $value {
            Either::Real($inner) => $then,
            Either::Wrong($inner) => $then,
        }
    };
}

/// Pins the real future on the heap, since polling it in place would take unsafe code.
pub fn pinned<R, W>(real: R) -> Either<Pin<Box<R>>, W> {
    Either::Real(Box::pin(real))
}

impl<R: Future + Unpin, W: Future<Output = R::Output> + Unpin> Future for Either<R, W> {
    type Output = R::Output;

    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<R::Output> {
        either!(self.get_mut(), inner => Pin::new(inner).poll(context))
    }
}

impl<R: Iterator, W: Iterator<Item = R::Item>> Iterator for Either<R, W> {
    type Item = R::Item;

    fn next(&mut self) -> Option<R::Item> {
        either!(self, inner => inner.next())
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        either!(self, inner => inner.size_hint())
    }

    fn nth(&mut self, skipped: usize) -> Option<R::Item> {
        either!(self, inner => inner.nth(skipped))
    }
}

impl<R: DoubleEndedIterator, W: DoubleEndedIterator<Item = R::Item>> DoubleEndedIterator for Either<R, W> {
    fn next_back(&mut self) -> Option<R::Item> {
        either!(self, inner => inner.next_back())
    }
}

impl<R: ExactSizeIterator, W: ExactSizeIterator<Item = R::Item>> ExactSizeIterator for Either<R, W> {}

impl<R: FusedIterator, W: FusedIterator<Item = R::Item>> FusedIterator for Either<R, W> {}

impl<R: fmt::Display, W: fmt::Display> fmt::Display for Either<R, W> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        either!(self, inner => fmt::Display::fmt(inner, out))
    }
}

impl<R: fmt::Debug, W: fmt::Debug> fmt::Debug for Either<R, W> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        either!(self, inner => fmt::Debug::fmt(inner, out))
    }
}

impl<R: AsRef<str>, W: AsRef<str>> AsRef<str> for Either<R, W> {
    fn as_ref(&self) -> &str {
        either!(self, inner => inner.as_ref())
    }
}
