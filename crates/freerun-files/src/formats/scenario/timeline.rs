//! What a scenario does, by step.

/// Entries in order of their steps.
#[derive(Clone, Debug)]
pub(super) struct Timeline<T> {
    steps: Vec<u64>,
    entries: Vec<T>,
}

impl<T> Timeline<T> {
    pub fn new() -> Self {
        Self { steps: Vec::new(), entries: Vec::new() }
    }

    pub fn push(&mut self, step: u64, entry: T) {
        self.steps.push(step);
        self.entries.push(entry);
    }

    fn before(&self, step: u64) -> usize {
        self.steps.partition_point(|&at| at < step)
    }

    fn until(&self, step: u64) -> usize {
        self.steps.partition_point(|&at| at <= step)
    }

    pub fn keep_until(&mut self, step: u64) {
        self.entries.truncate(self.until(step));
        self.steps.truncate(self.entries.len());
    }

    pub fn at(&self, step: u64) -> &[T] {
        &self.entries[self.before(step)..self.until(step)]
    }

    pub fn latest(&self, step: u64) -> Option<&T> {
        self.entries[..self.until(step)].last()
    }

    pub fn iter(&self) -> impl Iterator<Item = (u64, &T)> {
        self.steps.iter().copied().zip(&self.entries)
    }
}
