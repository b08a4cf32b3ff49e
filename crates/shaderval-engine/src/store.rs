//! Results that outlive the process.

use serde::Serialize;
use serde::de::DeserializeOwned;
use shaderval_key::Key;

/// Keeps results between processes.
pub trait Store: Send + Sync {
    fn get(&self, key: Key) -> Option<&[u8]>;
    fn put(&self, key: Key, value: &[u8]);
}

impl dyn Store {
    /// Runs `compute` only if the store has nothing readable under `key`, and then stores its result.
    pub fn load_or<T: Serialize + DeserializeOwned>(&self, key: Key, compute: impl FnOnce() -> T) -> T {
        if let Some(stored) = self.get(key).and_then(|bytes| postcard::from_bytes(bytes).ok()) {
            return stored;
        }
        let result = compute();
        if let Ok(bytes) = postcard::to_stdvec(&result) {
            self.put(key, &bytes);
        }
        result
    }
}
