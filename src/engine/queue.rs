//! A channel that knows how much it holds, in items and in bytes, so that its sender can hold back.

use std::sync::Arc;

use crossbeam_channel::{Receiver, SendError, Sender, unbounded};
use parking_lot::{Condvar, Mutex};

pub trait HeapSize {
    /// The memory that it owns beyond its own size, roughly.
    fn heap_bytes(&self) -> usize;
}

impl HeapSize for String {
    fn heap_bytes(&self) -> usize {
        const ALLOCATOR_OVERHEAD: usize = 32;
        self.capacity() + ALLOCATOR_OVERHEAD
    }
}

impl<T: HeapSize> HeapSize for Vec<T> {
    fn heap_bytes(&self) -> usize {
        self.capacity() * size_of::<T>() + self.iter().map(T::heap_bytes).sum::<usize>()
    }
}

#[derive(Clone, Copy, Default)]
pub struct Load {
    pub items: usize,
    pub bytes: usize,
}

impl Load {
    pub fn reaches(self, limit: Self) -> bool {
        self.items >= limit.items || self.bytes >= limit.bytes
    }
}

#[derive(Default)]
struct Meter {
    load: Mutex<Load>,
    lightened: Condvar,
}

/// An item's share of the load, until it is dropped.
struct Share {
    meter: Arc<Meter>,
    bytes: usize,
}

impl Drop for Share {
    fn drop(&mut self) {
        let mut load = self.meter.load.lock();
        *load = Load { items: load.items - 1, bytes: load.bytes - self.bytes };
        // A sender that was woken for each free place would spend its time on waking.
        if load.items == 0 {
            self.meter.lightened.notify_all();
        }
    }
}

/// Counts towards the limit even after it is received, for as long as it is kept whole.
pub struct Queued<T> {
    pub item: T,
    _share: Share,
}

pub struct QueueSender<T> {
    sender: Sender<Queued<T>>,
    meter: Arc<Meter>,
    limit: Load,
}

pub fn queue<T>(limit: Load) -> (QueueSender<T>, Receiver<Queued<T>>) {
    let (sender, receiver) = unbounded();
    (QueueSender { sender, meter: Arc::default(), limit }, receiver)
}

impl<T: HeapSize> QueueSender<T> {
    /// Never waits, so that an urgent item can pass the limit.
    pub fn send(&self, item: T) -> Result<(), SendError<()>> {
        let bytes = item.heap_bytes();
        let mut load = self.meter.load.lock();
        *load = Load { items: load.items + 1, bytes: load.bytes + bytes };
        drop(load);
        let queued = Queued { item, _share: Share { meter: self.meter.clone(), bytes } };
        self.sender.send(queued).map_err(|_| SendError(()))
    }

    /// If the queue is full, first waits until it has been emptied or its receiver is gone.
    pub fn send_when_free(&self, item: T) -> Result<(), SendError<()>> {
        self.meter.lightened.wait_while(&mut self.meter.load.lock(), |load| load.reaches(self.limit));
        self.send(item)
    }

    pub fn is_full(&self) -> bool {
        self.meter.load.lock().reaches(self.limit)
    }

    pub fn is_all_received(&self) -> bool {
        self.sender.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn either_limit_fills_the_queue_until_an_item_is_let_go() {
        for texts in [vec![String::new(); 3], vec!["x".repeat(1000)]] {
            let (sender, receiver) = queue(Load { items: 3, bytes: 1000 });
            for text in texts {
                assert!(!sender.is_full());
                sender.send(text).unwrap();
            }
            let received = receiver.recv().unwrap();
            assert!(sender.is_full());
            drop(received);
            assert!(!sender.is_full());
        }
    }

    #[test]
    fn a_waiting_sender_is_released_when_the_receiver_leaves() {
        let (sender, receiver) = queue(Load { items: 1, bytes: 1000 });
        sender.send(String::new()).unwrap();
        let waiting = std::thread::spawn(move || sender.send_when_free(String::new()));
        drop(receiver);
        assert!(waiting.join().unwrap().is_err());
    }
}
