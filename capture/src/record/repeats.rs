//! Lets routine calls bypass the recorder, and takes them in bulk; see `js/25-repeats.js`.

use afterimage_format::{
    Op,
    api::{Kind, Watch},
};
use afterimage_gl::Result;

use super::Recording;
use crate::{
    context::Context,
    host,
    live::{Key, Live},
};

impl Recording {
    /// Says what may follow a call that has just been recorded.
    pub(super) fn allow_repeats(&self, cx: &Context, call: &Live) {
        if call.op == Op::linkProgram {
            // Its locations are outdated.
            host::forget_words();
        }
        if self.wants_stacks() {
            return;
        }
        // A draw that saved nothing leaves its targets known, and only a call that is not routine can change the answer.
        host::allow_repeats(call.op.is_draw() && self.targets.is_some());
        if !call.op.is_routine() {
            return;
        }
        // Objects come before any list, so each has the word of its own number.
        for (index, param) in call.op.params().iter().enumerate() {
            let key = || call.words[index] as Key;
            let is_settled = match param.kind {
                Kind::Location => cx.tracker.locations.get(&key()).is_some_and(|location| location.written),
                Kind::Object(_) => (cx.tracker.objects.get(&key()))
                    .is_some_and(|object| object.target.is_some() || call.op.watch() == Watch::Never),
                _ => false,
            };
            if is_settled {
                host::set_word(index, self.words[index]);
            }
        }
    }

    pub fn repeat(&mut self, mut listed: &[f64]) -> Result<()> {
        while let [op, length, rest @ ..] = listed {
            let (&op, (words, rest)) = (Op::ALL.get(*op as usize).zip(rest.split_at_checked(*length as usize)))
                .ok_or("the list of calls is damaged")?;
            self.make_room(words.len())?;
            self.calls.push(op, words);
            self.draws += usize::from(op.is_draw());
            self.reads += u64::from(op.is_draw());
            listed = rest;
        }
        Ok(())
    }
}
