//! The run-time of gutcheck's guards. Each guarded file loads it as a private module, so it must compile in
//! every edition, under `no_std`, and with no unsafe code.
#![allow(unknown_lints, warnings, unused, rust_2018_idioms)]
#![allow(missing_docs, missing_debug_implementations, missing_copy_implementations)]
#![allow(unreachable_pub, unused_qualifications, unnameable_types, let_underscore_drop)]

pub extern crate std;

use self::std::fmt::{self, Debug, Write as FmtWrite};
use self::std::io::Write as IoWrite;
use self::std::prelude::v1::*;
use self::std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use self::std::sync::OnceLock;
use self::std::{env, format, fs, path::Path, path::PathBuf, process, thread, write};

/// The folder that holds the `current` file. gutcheck fills it in.
const STATE: &str = "{state}";
const SHOWN_CALLS: u8 = 4;
const SHOWN_BYTES: usize = 200;

/// What a guard does in place of the body.
#[derive(Clone, Copy, PartialEq)]
pub enum Wrong {
    Off,
    High,
    Low,
    Identity,
}

/// A way for a call to end, as a bit of `Guard::seen` and a field of the report.
#[derive(Clone, Copy)]
pub struct Ending(u8, &'static str);

const REACHED: Ending = Ending(1, "");
const THREW: Ending = Ending(2, ",\"threw\":true");
pub const PRESENT: Ending = Ending(4, ",\"present\":true");
pub const ABSENT: Ending = Ending(8, ",\"absent\":true");
pub const UNKNOWN: Ending = REACHED;

struct Run {
    mutants: Vec<(u32, Wrong)>,
    small: bool,
    test: String,
    hits: PathBuf,
}

fn run() -> Option<&'static Run> {
    static RUN: OnceLock<Option<Run>> = OnceLock::new();
    RUN.get_or_init(read_run).as_ref()
}

fn read_run() -> Option<Run> {
    let folder = match env::var_os("GUTCHECK_RUN") {
        Some(folder) => PathBuf::from(folder),
        None => PathBuf::from(fs::read_to_string(Path::new(STATE).join("current")).ok()?),
    };
    // The cargo runner may switch on several mutants, whose tests do not overlap.
    let lines =
        fs::read_to_string(folder.join("mutants")).or_else(|_| fs::read_to_string(folder.join("mutant"))).ok()?;
    Some(Run {
        mutants: lines.lines().filter_map(read_mutant).collect(),
        small: lines.trim_end().ends_with('1'),
        test: env::var("GUTCHECK_TEST").unwrap_or_default(),
        hits: folder.join(format!("hits-{}.jsonl", process::id())),
    })
}

fn read_mutant(line: &str) -> Option<(u32, Wrong)> {
    let mut words = line.split(' ');
    let guard = words.next()?.parse().ok()?;
    match words.next()? {
        "high" => Some((guard, Wrong::High)),
        "low" => Some((guard, Wrong::Low)),
        "identity" => Some((guard, Wrong::Identity)),
        _ => None,
    }
}

/// The state of one guard or switch.
pub struct Guard {
    id: u32,
    kind: &'static str,
    seen: AtomicU8,
    calls: AtomicU8,
}

impl Guard {
    pub const fn new(id: u32, kind: &'static str) -> Self {
        Self { id, kind, seen: AtomicU8::new(0), calls: AtomicU8::new(0) }
    }

    /// Records the hit and says which value is on. `values` has High, Low and Identity in words, each with
    /// whether it is a stand-in.
    pub fn wrong(&self, values: &[(&str, bool)]) -> Wrong {
        let mutant = run().and_then(|run| run.mutants.iter().find(|mutant| mutant.0 == self.id));
        let wrong = mutant.map_or(Wrong::Off, |mutant| mutant.1);
        if self.is_new(REACHED) {
            self.report(&match values.get((wrong as usize).wrapping_sub(1)) {
                Some(value) => {
                    let words = quote(&value.0.replace("987654321", number("987654321", "7")));
                    format!(",\"wrong\":{},\"standIn\":{}", words, value.1)
                }
                None => String::new(),
            });
        }
        wrong
    }

    /// Records the hit of a switch and says whether it is on.
    pub fn on(&self) -> bool {
        self.wrong(&[]) != Wrong::Off
    }

    /// Does the same for the switch of an old body, which is hit only when it is on.
    pub fn only_if_on(&self) -> bool {
        run().is_some_and(|run| run.mutants.contains(&(self.id, Wrong::High))) && self.on()
    }

    /// Starts to watch a call. `unseen` is how it ended if it skips `Call::leave`, as `?` does.
    pub fn enter(&'static self, args: &[&dyn Debug], unseen: Ending) -> Call {
        let is_shown = self.calls.load(Relaxed) < SHOWN_CALLS && self.calls.fetch_add(1, Relaxed) < SHOWN_CALLS;
        Call {
            guard: self,
            args: if is_shown { Some(show(args)) } else { None },
            unseen,
            was_panicking: thread::panicking(),
            has_ended: false,
        }
    }

    fn is_new(&self, ending: Ending) -> bool {
        self.seen.load(Relaxed) & ending.0 == 0 && self.seen.fetch_or(ending.0, Relaxed) & ending.0 == 0
    }

    fn report(&self, fields: &str) {
        if let Some(run) = run() {
            let line = format!("{{\"guard\":{},\"test\":{}{}}}\n", self.id, quote(&run.test), fields);
            if let Ok(mut file) = fs::OpenOptions::new().create(true).append(true).open(&run.hits) {
                let _ = file.write_all(line.as_bytes());
            }
        }
    }
}

/// One call of a guarded function, with its mutant off.
pub struct Call {
    guard: &'static Guard,
    args: Option<String>,
    unseen: Ending,
    was_panicking: bool,
    has_ended: bool,
}

impl Call {
    /// Records the result and hands it back. It comes first, so that `call` is borrowed only after it is computed.
    pub fn leave<T>(result: T, call: &mut Self, is_present: fn(&T) -> bool, words: fn(&T) -> String) -> T {
        let words = if call.args.is_some() { words(&result) } else { String::new() };
        call.end(if is_present(&result) { PRESENT } else { ABSENT }, &words);
        result
    }

    fn end(&mut self, ending: Ending, result: &str) {
        self.has_ended = true;
        if self.guard.is_new(ending) || self.args.is_some() {
            let mut fields = String::from(ending.1);
            if ending.0 == PRESENT.0 {
                let _ = write!(fields, ",\"kind\":\"{}\"", self.guard.kind);
            }
            if let Some(args) = self.args.take() {
                let _ = write!(fields, ",\"calls\":[{{\"args\":{},\"result\":{}}}]", quote(&args), quote(result));
            }
            self.guard.report(&fields);
        }
    }
}

impl Drop for Call {
    fn drop(&mut self) {
        if !self.has_ended {
            let threw = thread::panicking() && !self.was_panicking;
            self.end(if threw { THREW } else { self.unseen }, "");
        }
    }
}

pub fn always<T>(_: &T) -> bool {
    true
}

pub fn is_some<T>(result: &Option<T>) -> bool {
    result.is_some()
}

pub fn is_ok<T, E>(result: &Result<T, E>) -> bool {
    result.is_ok()
}

pub fn is_ok_some<T, E>(result: &Result<Option<T>, E>) -> bool {
    result.as_ref().is_ok_and(is_some)
}

pub fn shown<T: Debug>(value: &T) -> String {
    show(&[value])
}

pub fn shown_if_ok<T: Debug, E>(result: &Result<T, E>) -> String {
    result.as_ref().map_or(String::new(), |value| format!("Ok({})", shown(value)))
}

pub fn hidden<T>(_: &T) -> String {
    String::new()
}

/// Stands for an argument whose `Debug` might run project code.
pub struct Hidden;

impl Debug for Hidden {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("_")
    }
}

/// Picks the small number when the huge one has hung a test.
pub fn number<T>(huge: T, small: T) -> T {
    if run().is_some_and(|run| run.small) {
        small
    } else {
        huge
    }
}

/// Text that refuses to grow past `SHOWN_BYTES`, which also ends the formatting of a huge value.
struct Clipped(String);

impl FmtWrite for Clipped {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for next in text.chars() {
            if self.0.len() >= SHOWN_BYTES {
                return Err(fmt::Error);
            }
            self.0.push(next);
        }
        Ok(())
    }
}

fn show(values: &[&dyn Debug]) -> String {
    let mut text = Clipped(String::new());
    for (i, value) in values.iter().enumerate() {
        if write!(text, "{}{:?}", if i > 0 { ", " } else { "" }, value).is_err() {
            return text.0 + "...";
        }
    }
    text.0
}

fn quote(text: &str) -> String {
    let mut quoted = String::from("\"");
    for next in text.chars() {
        if next == '"' || next == '\\' || next < ' ' {
            let _ = write!(quoted, "\\u{:04x}", next as u32);
        } else {
            quoted.push(next);
        }
    }
    quoted + "\""
}
