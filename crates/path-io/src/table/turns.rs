//! Threads that each read and parse a batch of their own, and then hand it over in turn.
//!
//! A batch never leaves its thread. Moving data between cores that share no cache can cost all that a second one gains.

use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver};

use rayon::prelude::*;

use crate::Error;

/// Reading and handing over take a quarter of the time and cannot be shared, so more threads would only hold batches.
const MOST_THREADS: usize = 4;

/// A batch's place in the queue for something that only one may use at a time.
pub(super) struct Turn<T> {
    from_earlier: Receiver<T>,
    held: Option<T>,
}

impl<T> Turn<T> {
    /// The thing, if all earlier batches are done with it.
    pub fn try_get(&mut self) -> Option<&mut T> {
        self.held = self.held.take().or_else(|| self.from_earlier.try_recv().ok());
        self.held.as_mut()
    }

    /// Waits for the thing. It never comes if an earlier batch has failed.
    pub fn get(&mut self) -> Option<&mut T> {
        self.held = self.held.take().or_else(|| self.from_earlier.recv().ok());
        self.held.as_mut()
    }
}

/// Does the `work` on each batch, on several threads. They use the `shared` thing in order, and the error is that of
/// the first batch to have one. Neither the batches nor the work may use rayon, since a thread can wait here for another.
pub(super) fn in_turns<B, T: Send>(
    batches: impl Iterator<Item = Result<B, Error>> + Send,
    shared: T,
    work: impl Fn(&B, &mut Turn<T>) -> Result<(), Error> + Sync,
) -> Result<(), Error> {
    let (to_first, from_earlier) = mpsc::channel();
    _ = to_first.send(shared);
    let queue = Mutex::new(Some((batches, from_earlier)));
    let next = || {
        let mut queue = queue.lock().ok()?;
        let (mut batches, from_earlier) = queue.take()?;
        let (batch, (to_later, from_this)) = (batches.next()?, mpsc::channel());
        *queue = batch.is_ok().then_some((batches, from_this));
        Some((batch, Turn { from_earlier, held: None }, to_later))
    };
    let run = |_| {
        while let Some((batch, mut turn, to_later)) = next() {
            let outcome = batch.and_then(|batch| work(&batch, &mut turn));
            if turn.get().is_none() {
                break;
            }
            outcome?;
            _ = turn.held.map(|thing| to_later.send(thing));
        }
        Ok(())
    };
    (0..rayon::current_num_threads().min(MOST_THREADS)).into_par_iter().with_max_len(1).try_for_each(run)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn batches_are_handed_over_in_order_up_to_the_first_fault() {
        let fault = |number: usize| Error::new(format!("fault {number}"), "mend it");
        for (threads, unread, unparsed) in [(1, 90, 40), (4, 90, 40), (4, 40, 41), (3, 200, 200)] {
            let batches = (0..100).map(|number| if number == unread { Err(fault(number)) } else { Ok(number) });
            let work = |&number: &usize, turn: &mut Turn<&mut Vec<usize>>| {
                if number >= unparsed {
                    return Err(fault(number));
                }
                turn.get().into_iter().for_each(|taken| taken.push(number));
                Ok(())
            };
            let (pool, mut taken) = (rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap(), Vec::new());
            let outcome = pool.install(|| in_turns(batches, &mut taken, work));
            let first = unread.min(unparsed).min(100);
            assert_eq!(taken, Vec::from_iter(0..first));
            assert_eq!(outcome.err().map(|error| error.to_string()), (first < 100).then(|| fault(first).to_string()));
        }
    }
}
