//! The variables of the environment, and the folders that they name.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Environment variables. They may hold keys, so they have no `Debug` form.
#[derive(Clone, Default)]
pub struct Environment(BTreeMap<String, String>);

impl<K: Into<String>, V: Into<String>> FromIterator<(K, V)> for Environment {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(pairs: I) -> Self {
        Self(pairs.into_iter().map(|(name, value)| (name.into(), value.into())).collect())
    }
}

impl Environment {
    /// The variables of this process.
    pub fn of_process() -> Self {
        let pairs = std::env::vars_os();
        pairs.filter_map(|own| own.0.into_string().ok().zip(own.1.into_string().ok())).collect()
    }

    /// A variable, unless it is blank.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(|value| value.trim()).filter(|value| !value.is_empty())
    }

    /// This program's folder under an XDG variable, or its stand-in on Windows or in the home.
    pub fn folder(&self, xdg: &str, windows: &str, in_home: &str) -> Option<PathBuf> {
        let named = self.get(xdg).or(self.get(windows)).map(PathBuf::from);
        Some(named.or_else(|| Some(Path::new(self.get("HOME")?).join(in_home)))?.join("equipoise"))
    }
}
