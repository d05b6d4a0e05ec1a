//! Writing a result without holding up the probes.

use std::{
    fs::File,
    io, mem,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
    thread,
    time::Duration,
};

use policy_core::InputError;
use tokio::time::timeout;

use super::{
    descriptor::{Descriptor, Reader, write_all},
    destination::Destination,
    print::{STDOUT_NAME, unwritable},
    replace::{self, Content},
};
use crate::{
    background::{Background, Pending},
    deadline::Deadline,
    format::Style,
};

/// Results that come this close together share a write, since waking the writer costs a fifth of a probe.
const GATHERING: Duration = Duration::from_millis(2);

/// The place for a result. It is checked when it is made, so that no request goes to waste.
pub struct Output {
    /// What errors call it.
    name: &'static str,
    destination: Destination,
    content: Content,
    deadline: Deadline,
    background: Background,
    /// All of the result so far. Only a descriptor is written to before the end.
    whole: Vec<u8>,
    /// What the next write will take.
    unwritten: Arc<Mutex<Vec<u8>>>,
    writes: Vec<Pending<io::Result<Reader>>>,
}

impl Output {
    /// The path of `--output`, or standard output.
    pub fn for_report(path: Option<&Path>, deadline: Deadline) -> Result<Self, InputError> {
        match path {
            Some(path) => Self::new("--output", path, Content::Report, deadline),
            None => Self::new(STDOUT_NAME, Path::new("-"), Content::Report, deadline),
        }
    }

    /// The path of `--dump-body`.
    pub fn for_body(path: &Path, deadline: Deadline) -> Result<Self, InputError> {
        Self::new("--dump-body", path, Content::Body, deadline)
    }

    fn new(
        name: &'static str,
        path: &Path,
        content: Content,
        deadline: Deadline,
    ) -> Result<Self, InputError> {
        let destination = Destination::of(path).map_err(|error| unwritable(name, &error))?;
        if let Destination::File(path) = &destination {
            replace::check(path, content).map_err(|error| unwritable(name, &error))?;
        }
        Ok(Self {
            name,
            destination,
            content,
            deadline,
            background: Background::default(),
            whole: Vec::new(),
            unwritten: Arc::default(),
            writes: Vec::new(),
        })
    }

    pub fn style(&self) -> Style {
        match self.destination {
            Destination::Descriptor(descriptor) => descriptor.style(),
            _ => Style::PLAIN,
        }
    }

    pub fn is_descriptor(&self) -> bool {
        matches!(self.destination, Destination::Descriptor(_))
    }

    /// Adds to the result, and returns at once.
    pub fn append(&mut self, bytes: Vec<u8>) {
        self.write_within(GATHERING, &bytes);
    }

    fn write_within(&mut self, delay: Duration, bytes: &[u8]) {
        self.whole.extend(bytes);
        let Destination::Descriptor(descriptor) = self.destination else {
            return;
        };
        let was_empty = {
            let mut unwritten = self.unwritten.lock().expect("no holder panics");
            unwritten.extend(bytes);
            unwritten.len() == bytes.len()
        };
        // Otherwise a write is already due, and will take these bytes too.
        if was_empty {
            let unwritten = self.unwritten.clone();
            self.writes.push(self.background.run(move || {
                thread::sleep(delay);
                let bytes = mem::take(&mut *unwritten.lock().expect("no holder panics"));
                descriptor.write(&bytes)
            }));
        }
    }

    /// Adds the last of the result, and waits until all of it is written.
    pub async fn finish(mut self, rest: Vec<u8>) -> Result<(), InputError> {
        self.write_within(Duration::ZERO, &rest);
        let written = match &self.destination {
            Destination::Descriptor(_) => wait_for(self.writes.drain(..)).await,
            Destination::Stream(path) => self.write_stream(path.clone()).await,
            Destination::File(path) => replace::replace(path, self.content, &self.whole),
        };
        if written.is_err() && self.content == Content::Report && self.name != STDOUT_NAME {
            // The requests were made, so their result is printed rather than lost.
            let print = move || Descriptor::STDOUT.write(&self.whole);
            let _ = Background::default().run(print).result().await;
        }
        written.map_err(|error| unwritable(self.name, &error))
    }

    async fn write_stream(&self, path: PathBuf) -> io::Result<()> {
        // Opening a named pipe blocks until it has a reader.
        let open = move || File::options().append(true).open(path);
        let opening = self.background.run(open).result();
        let Ok(opened) = timeout(self.deadline.left(), opening).await else {
            return Err(io::Error::other("the pipe had no reader by the deadline"));
        };
        let (file, bytes) = (opened?, self.whole.clone());
        wait_for([self.background.run(move || write_all(file, &bytes))]).await
    }
}

async fn wait_for(writes: impl IntoIterator<Item = Pending<io::Result<Reader>>>) -> io::Result<()> {
    for write in writes {
        write.result().await?;
    }
    Ok(())
}
