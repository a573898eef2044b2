//! Measures how long a page has done nothing, so that we give up soon on an idle page and late on a busy one.

use std::time::{Duration, Instant};

/// A longer gap between two polls means that the page's own code was running.
const LONGEST_IDLE_GAP: Duration = Duration::from_millis(250);
/// Time counts this many times slower while the page waits for the network, which it may do for ever.
const LOADING_SLOWDOWN: u32 = 6;

pub struct Patience {
    idle: Duration,
    last_poll: Instant,
    milestones: usize,
}

impl Patience {
    pub fn new() -> Self {
        Self { idle: Duration::ZERO, last_poll: Instant::now(), milestones: 0 }
    }

    /// Returns the idle time since `milestones` last reached a new height.
    pub fn poll(&mut self, milestones: usize, is_loading: bool) -> Duration {
        let gap = std::mem::replace(&mut self.last_poll, Instant::now()).elapsed();
        self.add(gap, milestones, is_loading)
    }

    fn add(&mut self, gap: Duration, milestones: usize, is_loading: bool) -> Duration {
        if milestones > self.milestones {
            (self.milestones, self.idle) = (milestones, Duration::ZERO);
        } else {
            self.idle += gap.min(LONGEST_IDLE_GAP) / if is_loading { LOADING_SLOWDOWN } else { 1 };
        }
        self.idle
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_idle_time_counts_in_full() {
        let (mut patience, ms) = (Patience::new(), Duration::from_millis);
        assert_eq!(patience.add(ms(60), 0, false), ms(60));
        assert_eq!(patience.add(ms(60), 0, true), ms(70));
        assert_eq!(patience.add(ms(9000), 0, false), ms(320));
        assert_eq!(patience.add(ms(60), 1, false), ms(0));
        assert_eq!(patience.add(ms(60), 0, false), ms(60));
    }
}
