//! Calls the guards' run-time as guarded code does.
#[path = "../shim/guard.rs"]
mod guard;

use guard::{Call, Guard, Wrong};

static HALF: Guard = Guard::new(1, "number");
static SWITCH: Guard = Guard::new(2, "");

fn half(text: &str) -> Option<i32> {
    if HALF.wrong(&[("Some(987654321)", false), ("None", true)]) == Wrong::High {
        return Some(guard::number(987654321, 7));
    }
    let mut call = HALF.enter(&[&text], guard::ABSENT);
    assert!(text != "panic");
    Call::leave(Some(text.parse::<i32>().ok()? / 2), &mut call, guard::is_some, guard::shown)
}

fn main() {
    for text in std::env::args().skip(1) {
        print!("{:?} ", half(&text));
    }
    print!("{}", SWITCH.on());
}
