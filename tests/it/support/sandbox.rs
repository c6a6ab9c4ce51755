//! A temporary directory for one test, with methods that write and read files in it.
//!
//! `commands.rs` adds the methods that run programs there.

use std::collections::BTreeMap;
use std::path::{self, Path, PathBuf};
use std::{env, fs};

use tempfile::TempDir;
use walkdir::WalkDir;

use super::platform::executable_name;

/// Returns the absolute path of a file in this repository.
pub fn project_path(relative_path: &str) -> String {
    let root = path::absolute(env!("CARGO_MANIFEST_DIR")).unwrap();
    format!("{}/{relative_path}", root.display())
}

/// A working directory and a build cache of its own for one test. Both are deleted on drop.
/// The file names that its methods take are relative to the working directory.
pub struct Sandbox {
    root: PathBuf,
    _parent: TempDir,
    cache_home: TempDir,
}

impl Sandbox {
    /// Creates an empty sandbox.
    pub fn new() -> Sandbox {
        Sandbox::inside(&env::temp_dir())
    }

    /// Creates a sandbox that even a confined program can write to, to show how far it has got.
    pub fn open_to_programs() -> Sandbox {
        if cfg!(target_os = "linux") {
            Sandbox::inside("/dev/shm".as_ref())
        } else {
            Sandbox::new()
        }
    }

    fn inside(directory: &Path) -> Sandbox {
        // The default prefix would make hidden directories, which snakejudge treats specially.
        let create_directory = || TempDir::with_prefix_in("sandbox-", directory).unwrap();
        let parent = create_directory();
        // The name is fixed, because digits in it could be taken for a problem's number.
        let root = parent.path().join("work");
        fs::create_dir(&root).unwrap();
        Sandbox { root, _parent: parent, cache_home: create_directory() }
    }

    /// Returns the working directory.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Returns the absolute path of a file.
    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.root().join(name)
    }

    /// Returns true if a file or a directory has this name.
    pub fn exists(&self, name: &str) -> bool {
        self.path(name).exists()
    }

    /// Writes a file, and creates its parent directories.
    pub fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    /// Writes a case as the files `STEM.in` and `STEM.out`.
    pub fn write_case(&self, stem: &str, input: impl AsRef<[u8]>, expected: impl AsRef<[u8]>) {
        self.write(format!("{stem}.in"), input);
        self.write(format!("{stem}.out"), expected);
    }

    /// Reads a file that must be UTF-8.
    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Reads a file in any encoding.
    #[track_caller]
    pub fn read_bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// Returns the name and contents of every file in a directory, including hidden files.
    pub fn read_directory(&self, directory: &str) -> BTreeMap<String, String> {
        let mut files = BTreeMap::new();
        for entry in fs::read_dir(self.path(directory)).unwrap() {
            let name = entry.unwrap().file_name().into_string().unwrap();
            let contents = self.read(&format!("{directory}/{name}"));
            files.insert(name, contents);
        }
        files
    }

    /// Returns the relative paths of the files at any depth under a directory. They are sorted, and
    /// use `/` on every system.
    pub fn list_files(&self, directory: &str) -> Vec<String> {
        let root = self.path(directory);
        let mut names = Vec::new();
        for entry in WalkDir::new(&root) {
            let path = entry.unwrap().into_path();
            if path.is_file() {
                let name = path.strip_prefix(&root).unwrap().to_str().unwrap();
                names.push(name.replace(path::MAIN_SEPARATOR, "/"));
            }
        }
        names.sort();
        names
    }

    /// Creates a symbolic link called `name` that points to `target`.
    #[cfg(unix)]
    pub fn symlink(&self, name: &str, target: &str) {
        std::os::unix::fs::symlink(target, self.path(name)).unwrap();
    }

    /// Returns the directory that snakejudge is given as `XDG_CACHE_HOME`.
    pub fn cache_home(&self) -> &Path {
        self.cache_home.path()
    }

    /// Returns the directory of the build cache, which has one subdirectory for each entry.
    pub fn build_cache(&self) -> PathBuf {
        self.cache_home().join("snakejudge")
    }

    /// Returns the compiled solutions in the build cache.
    pub fn cached_executables(&self) -> Vec<PathBuf> {
        self.cached_files(&executable_name("solution"))
    }

    /// Returns the path of `name` in each entry of the build cache that has such a file.
    pub fn cached_files(&self, name: &str) -> Vec<PathBuf> {
        let entries = fs::read_dir(self.build_cache()).unwrap();
        entries.map(|entry| entry.unwrap().path().join(name)).filter(|path| path.exists()).collect()
    }
}
