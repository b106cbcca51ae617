use std::path::PathBuf;

/// Cargo's build folder, and what we keep in it.
pub struct Target(pub PathBuf);

impl Target {
    /// All kernel crates are built here, so that they share one compiled `core`.
    pub fn gpu(&self) -> PathBuf {
        self.0.join("gpu")
    }

    /// Where the fetched program or sources of this name go.
    pub fn tool(&self, name: &str) -> PathBuf {
        self.0.join("tools").join(name)
    }
}
