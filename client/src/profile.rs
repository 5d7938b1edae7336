//! A player's tokens on disk: one file for each `--name`, one token for each server.

use crate::address::Address;
use etcetera::BaseStrategy;
use ninefold::engine::Variant;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

const FORMAT_VERSION: u64 = 1;

#[derive(Debug, thiserror::Error)]
pub enum ProfileError {
    #[error("There is no home folder to keep your profile in. Set XDG_CONFIG_HOME to a folder.")]
    NoHome,
    #[error("Cannot use the profile {path}: {source}. XDG_CONFIG_HOME chooses another folder.")]
    Io { path: PathBuf, source: io::Error },
    #[error(
        "The profile {path} is damaged at line {line}, and was left as it is. \
         Mend it, move it away to start as a new player, or pick another --name."
    )]
    Damaged { path: PathBuf, line: usize },
    #[error(
        "The profile {path} has format {version}, and this ninefold reads only format \
         {FORMAT_VERSION}. It was left as it is. Update ninefold, or pick another --name."
    )]
    Newer { path: PathBuf, version: u64 },
    #[error("A bot named {0} already plays this variant there. Give this one another --name.")]
    BotRunning(String),
}

#[derive(Serialize, Deserialize)]
struct Contents {
    version: u64,
    tokens: BTreeMap<String, String>,
}

/// One player's identity on one server.
pub struct Profile {
    path: PathBuf,
    server: String,
    token: Option<String>,
    /// Held while there is no token, so that a second process waits for ours and asks for none.
    lock: Option<File>,
    /// Held for as long as a bot runs.
    bot_lock: Option<File>,
}

/// The folder that holds this user's profiles.
pub fn folder() -> Result<PathBuf, ProfileError> {
    let base = etcetera::choose_base_strategy().map_err(|_| ProfileError::NoHome)?;
    Ok(base.config_dir().join("ninefold").join("profiles"))
}

impl Profile {
    /// Blocks while another process is getting this profile its first token from a server.
    pub fn open(folder: &Path, name: Option<&str>, server: &Address) -> Result<Self, ProfileError> {
        Self::open_file(folder.join(file_name(name)), server)
    }

    /// A bot is never the same player as a person, or as a bot for another variant. Only one
    /// process may be that bot, since a second would join the first one's games and spoil them.
    pub fn open_bot(
        folder: &Path,
        name: &str,
        variant: Variant,
        server: &Address,
    ) -> Result<Self, ProfileError> {
        let path =
            folder.join(format!("bot-{}-{}.json", escape(&variant.to_string()), escape(name)));
        let mut profile = Self::open_file(path, server)?;
        let server = BuildHasherDefault::<DefaultHasher>::default().hash_one(&profile.server);
        let lock = profile.lock_file(&format!("{server:x}.lock"));
        let lock = lock.map_err(|source| profile.io_error(source))?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => ProfileError::BotRunning(name.to_owned()),
            TryLockError::Error(source) => profile.io_error(source),
        })?;
        profile.bot_lock = Some(lock);
        Ok(profile)
    }

    fn open_file(path: PathBuf, server: &Address) -> Result<Self, ProfileError> {
        let server = server.profile_key();
        let mut profile = Self { path, server, token: None, lock: None, bot_lock: None };
        profile.token = profile.read()?.tokens.remove(&profile.server);
        if profile.token.is_none() {
            let lock = profile.take_lock()?;
            profile.token = profile.read()?.tokens.remove(&profile.server);
            profile.lock = profile.token.is_none().then_some(lock);
        }
        Ok(profile)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn is_bot(&self) -> bool {
        self.bot_lock.is_some()
    }

    pub fn token(&self) -> Option<&str> {
        self.token.as_deref()
    }

    /// Keeps the token that a `welcome` gave, and lets waiting processes go on.
    pub fn remember(&mut self, token: &str) -> Result<(), ProfileError> {
        if self.token() == Some(token) {
            return Ok(());
        }
        let _lock = self.lock.take().map_or_else(|| self.take_lock(), Ok)?;
        let mut contents = self.read()?;
        contents.tokens.insert(self.server.clone(), token.to_owned());
        self.write(&contents).map_err(|source| self.io_error(source))?;
        self.token = Some(token.to_owned());
        Ok(())
    }

    fn read(&self) -> Result<Contents, ProfileError> {
        #[derive(Deserialize)]
        struct Header {
            version: u64,
        }
        let bytes = match fs::read(&self.path) {
            Ok(bytes) => bytes,
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                return Ok(Contents { version: FORMAT_VERSION, tokens: BTreeMap::new() });
            }
            Err(error) => return Err(self.io_error(error)),
        };
        // Only the line is reported: the parser's own message may quote a token.
        let damaged = |error: serde_json::Error| ProfileError::Damaged {
            path: self.path.clone(),
            line: error.line(),
        };
        match serde_json::from_slice(&bytes).map_err(damaged)? {
            Header { version: FORMAT_VERSION } => serde_json::from_slice(&bytes).map_err(damaged),
            Header { version } => Err(ProfileError::Newer { path: self.path.clone(), version }),
        }
    }

    fn write(&self, contents: &Contents) -> io::Result<()> {
        // A temporary file is its owner's alone from the start, and keeps that mode when renamed.
        let mut file = tempfile::NamedTempFile::new_in(self.folder())?;
        writeln!(file, "{}", serde_json::to_string_pretty(contents)?)?;
        file.as_file().sync_all()?;
        file.persist(&self.path)?;
        Ok(())
    }

    /// Locks a file beside the profile, since each write replaces the profile itself.
    fn take_lock(&self) -> Result<File, ProfileError> {
        let locked = self.lock_file("lock").and_then(|file| file.lock().map(|()| file));
        locked.map_err(|source| self.io_error(source))
    }

    fn lock_file(&self, extension: &str) -> io::Result<File> {
        let (mut folder, mut options) = (fs::DirBuilder::new(), File::options());
        #[cfg(unix)]
        {
            use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
            folder.mode(0o700);
            options.mode(0o600);
        }
        folder.recursive(true).create(self.folder())?;
        options.create(true).append(true).open(self.path.with_extension(extension))
    }

    fn folder(&self) -> &Path {
        self.path.parent().expect("the path was joined to a folder")
    }

    fn io_error(&self, source: io::Error) -> ProfileError {
        ProfileError::Io { path: self.path.clone(), source }
    }
}

fn file_name(name: Option<&str>) -> String {
    name.map_or_else(|| "default.json".to_owned(), |name| format!("name-{}.json", escape(name)))
}

/// Case is folded, as some file systems would do anyway. Only ASCII means anything in a path, and
/// escaping more would take a long name past 255 bytes.
fn escape(name: &str) -> String {
    let escape = |c: char| match c {
        _ if c.is_ascii_alphanumeric() || c == '-' || !c.is_ascii() => c.to_string(),
        _ => format!("%{:02x}", u32::from(c)),
    };
    name.to_lowercase().chars().map(escape).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn open(folder: &Path, name: &str, server: &str) -> Result<Profile, ProfileError> {
        Profile::open(folder, Some(name), &server.parse().unwrap())
    }

    #[test]
    fn opens_a_version_1_profile_and_adds_to_it() {
        let folder = tempfile::tempdir().unwrap();
        let fixture = include_str!("../tests/data/profile-v1.json");
        fs::write(folder.path().join("name-ann.json"), fixture).unwrap();
        open(folder.path(), "ann", "new.example").unwrap().remember("third").unwrap();
        for (server, token) in [
            ("localhost", "first"),
            ("wss://example.org/games/ws", "second"),
            ("new.example", "third"),
        ] {
            assert_eq!(open(folder.path(), "Ann", server).unwrap().token(), Some(token));
        }
    }

    #[test]
    fn a_fresh_profile_is_locked_until_it_has_a_token() {
        let folder = tempfile::tempdir().unwrap();
        let mut profile = open(folder.path(), "ann", "localhost").unwrap();
        let lock = File::open(profile.path().with_extension("lock")).unwrap();
        assert!(matches!(lock.try_lock(), Err(TryLockError::WouldBlock)));
        profile.remember("secret").unwrap();
        assert!(lock.try_lock().is_ok());
    }

    #[test]
    fn a_bot_is_a_player_of_its_own_and_runs_once_on_a_server() {
        let folder = tempfile::tempdir().unwrap();
        open(folder.path(), "ann", "localhost").unwrap().remember("person").unwrap();
        let bot = |variant: &str, server: &str| {
            let (variant, server) = (variant.parse().unwrap(), server.parse().unwrap());
            Profile::open_bot(folder.path(), "ann", variant, &server)
        };
        let mut first = bot("classic", "localhost").unwrap();
        assert_eq!(first.token(), None);
        first.remember("bot").unwrap();
        assert!(matches!(bot("classic", "localhost"), Err(ProfileError::BotRunning(_))));
        assert!(bot("gomoku", "localhost").is_ok() && bot("classic", "new.example").is_ok());
    }

    #[cfg(unix)]
    #[test]
    fn only_the_owner_can_read_a_profile() {
        use std::os::unix::fs::PermissionsExt;
        let folder = tempfile::tempdir().unwrap();
        let mut profile = open(&folder.path().join("new"), "ann", "localhost").unwrap();
        profile.remember("secret").unwrap();
        let mode = |path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
        assert_eq!((mode(profile.path()), mode(profile.folder())), (0o600, 0o700));
    }

    #[test]
    fn a_damaged_or_newer_profile_is_refused_and_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("name-ann.json");
        for (text, complaint) in [
            ("", "damaged"),
            (r#"{"version":1,"tokens":"secret"}"#, "damaged"),
            (r#"{"version":2,"keys":[]}"#, "has format 2"),
        ] {
            fs::write(&path, text).unwrap();
            let message = open(folder.path(), "ann", "localhost").err().unwrap().to_string();
            assert!(message.contains(complaint) && !message.contains("secret"), "{message}");
            assert_eq!(fs::read_to_string(&path).unwrap(), text);
        }
    }

    #[test]
    fn odd_names_get_files_of_their_own_inside_the_folder() {
        let folder = tempfile::tempdir().unwrap();
        for name in
            ["../up", "/", "%2f", "..", "a.b", "a.c", "C:\\con", "default", &"🙂".repeat(32)]
        {
            let mut profile = open(folder.path(), name, "localhost").unwrap();
            assert_eq!((profile.token(), profile.folder()), (None, folder.path()), "{name}");
            profile.remember("secret").unwrap();
        }
        assert!(!folder.path().join(file_name(None)).exists());
    }
}
