//! Where written bytes go.

use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use crate::Error;

/// Replaces the file only once `fill` has succeeded. Through a link, it is the link's target that is written.
///
/// Standard output (`-`), pipes, devices and open files such as `/dev/stdout` are written directly, and lose nothing
/// that they hold.
pub fn write_atomically(
    path: impl AsRef<Path>,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Error> {
    let path = path.as_ref();
    let buffered = |out: &mut dyn Write| {
        let mut out = BufWriter::with_capacity(1 << 16, out);
        fill(&mut out).and_then(|()| out.flush())
    };
    let written = destination(path).and_then(|destination| match destination {
        Destination::StandardOutput => buffered(&mut io::stdout().lock()),
        Destination::StandardError => buffered(&mut io::stderr().lock()),
        Destination::Stream => buffered(&mut File::options().append(true).open(path)?),
        Destination::File(target) => {
            // Renaming would replace even a file that is protected from writing.
            if target.exists() {
                File::options().write(true).open(&target)?;
            }
            let mut file = AtomicWriteFile::open(target)?;
            buffered(&mut file)?;
            file.commit()
        }
    });
    written.map_err(|error| Error::from(error).in_output(path))
}

enum Destination {
    StandardOutput,
    StandardError,
    /// Something that can only be added to.
    Stream,
    /// A plain file, or the place for one.
    File(PathBuf),
}

/// Follows links one at a time, as the last may lead nowhere, and one on the way may stand for an open file.
fn destination(path: &Path) -> io::Result<Destination> {
    const MOST_LINKS: usize = 40;
    if path == "-" {
        return Ok(Destination::StandardOutput);
    }
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let folder = path.parent().unwrap_or(&path).canonicalize()?;
        if folder == Path::new("/dev/fd") || folder.starts_with("/proc") && folder.ends_with("fd") {
            let is_own = Path::new("/dev/fd").canonicalize().is_ok_and(|own| own == folder);
            return Ok(match path.file_name().and_then(|name| name.to_str()) {
                Some("1") if is_own => Destination::StandardOutput,
                Some("2") if is_own => Destination::StandardError,
                _ => Destination::Stream,
            });
        }
        match path.read_link() {
            Ok(target) => path = folder.join(target),
            Err(_) if path.exists() && !path.is_file() => return Ok(Destination::Stream),
            Err(_) => return Ok(Destination::File(path)),
        }
    }
    Err(io::Error::new(ErrorKind::InvalidInput, "the links go round in a circle; remove one, or name another file"))
}
