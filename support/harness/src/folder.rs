//! The folder that pictures and other results go to.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use image::{ImageFormat, RgbImage};
use tempfile::NamedTempFile;

use crate::error::bad_input;
use crate::picture::Animation;

pub struct Folder {
    path: PathBuf,
    /// The user's own files, which nothing may replace.
    inputs: Vec<PathBuf>,
}

impl Folder {
    /// A folder that the user named is tried at once. The default is made when it is first needed.
    pub fn new(named: Option<&Path>, input: Option<&Path>) -> Result<Self> {
        let folder = Self {
            path: named.unwrap_or(Path::new("out")).to_owned(),
            inputs: Vec::new(),
        }
        .keeping(input);
        if named.is_some() {
            folder.draft()?;
        }
        Ok(folder)
    }

    pub fn keeping(mut self, inputs: impl IntoIterator<Item: AsRef<Path>>) -> Self {
        (self.inputs).extend(inputs.into_iter().flat_map(fs::canonicalize));
        self
    }

    pub fn save_png(&self, name: &str, picture: &RgbImage) -> Result<PathBuf> {
        self.save(name, |file| Ok(picture.write_to(file, ImageFormat::Png)?))
    }

    pub fn save_text(&self, name: &str, text: &str) -> Result<PathBuf> {
        self.save(name, |file| Ok(file.write_all(text.as_bytes())?))
    }

    pub fn save_gif(&self, name: &str, animation: &Animation) -> Result<PathBuf> {
        self.save(name, |file| animation.write(file))
    }

    /// Writes a draft and renames it, so that a failure leaves an earlier file as it was.
    pub fn save(
        &self,
        name: impl AsRef<Path>,
        write: impl FnOnce(&mut BufWriter<&fs::File>) -> Result<()>,
    ) -> Result<PathBuf> {
        let path = self.path.join(name);
        if path
            .canonicalize()
            .is_ok_and(|real: PathBuf| self.inputs.contains(&real))
        {
            return Err(bad_input!(
                "{} is the input, and would be overwritten; choose another --out",
                path.display()
            ));
        }
        let draft = self.draft()?;
        let finish = || -> Result<()> {
            let mut file = BufWriter::new(draft.as_file());
            write(&mut file)?;
            file.flush()?;
            drop(file);
            draft.persist(&path).map_err(io::Error::from)?;
            Ok(())
        };
        finish().map_err(|error| bad_input!("cannot write {}: {error}", path.display()))?;
        Ok(path)
    }

    fn draft(&self) -> Result<NamedTempFile> {
        let create = || {
            if self.path.is_file() {
                return Err(io::ErrorKind::NotADirectory.into());
            }
            fs::create_dir_all(&self.path)?;
            // Made by hand, because a temporary file is readable by its owner alone.
            tempfile::Builder::new().make_in(&self.path, |path| fs::File::create_new(path))
        };
        create().map_err(|error: io::Error| {
            bad_input!(
                "cannot write to the folder {}: {error}",
                self.path.display()
            )
        })
    }
}
