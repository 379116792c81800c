//! Reads an object of options, so that every error names its option and a misspelt one is refused.

use crate::Result;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use wasm_bindgen::JsError;

pub struct Fields {
    /// What goes before a key in an error, such as `volume.`.
    prefix: String,
    unread: Map<String, Value>,
    known: Vec<&'static str>,
}

impl Fields {
    pub fn parse(json: &str) -> Result<Self> {
        Ok(Self { prefix: String::new(), unread: serde_json::from_str(json)?, known: Vec::new() })
    }

    pub fn take<T: DeserializeOwned>(&mut self, key: &'static str) -> Result<Option<T>> {
        self.known.push(key);
        let read = self.unread.remove(key).map(serde_json::from_value).transpose();
        read.map_err(|cause| self.error(key, &format!("is wrong: {cause}")))
    }

    pub fn need<T: DeserializeOwned>(&mut self, key: &'static str) -> Result<T> {
        self.take(key)?.ok_or_else(|| self.error(key, "is missing"))
    }

    pub fn flag(&mut self, key: &'static str) -> Result<bool> {
        Ok(self.take(key)?.unwrap_or_default())
    }

    /// Reads the object under a key, if there is one.
    pub fn within<T>(
        &mut self,
        key: &'static str,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        let Some(unread) = self.take(key)? else { return Ok(None) };
        let mut inner =
            Self { prefix: format!("{}{key}.", self.prefix), unread, known: Vec::new() };
        let found = read(&mut inner)?;
        inner.finish().map(|()| Some(found))
    }

    /// Fails if an option is left that nothing asked for.
    pub fn finish(self) -> Result {
        match self.unread.keys().next() {
            Some(key) => {
                Err(self
                    .error(key, &format!("is not an option: there are {}", self.known.join(", "))))
            }
            None => Ok(()),
        }
    }

    pub fn error(&self, key: &str, cause: &str) -> JsError {
        JsError::new(&format!("{}{key} {cause}", self.prefix))
    }
}
