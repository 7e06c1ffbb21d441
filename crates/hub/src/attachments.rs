//! Files for prompts. Each has a folder of its own, where the agent can read it under its real name.

use crate::random_id;
use base64::prelude::*;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, ImageResult};
use piazza_pi::{Message, typed};
use piazza_protocol::{Attachment, Context, Error, ErrorCode, Image, Result, Upload};
use std::fs::{self, File};
use std::io::{self, Cursor, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

const MAX_BYTES: u64 = 100 << 20;
const ABANDONED: Duration = Duration::from_secs(24 * 3600);
/// The longest side that every provider takes, which is also Pi's own limit.
const MAX_PIXELS: u32 = 2000;

pub struct Attachments(PathBuf);

impl Attachments {
    pub fn new(folder: PathBuf) -> Self {
        Self(folder)
    }

    /// Removes the uploads that nobody has finished.
    pub fn remove_abandoned(&self) {
        let files = fs::read_dir(&self.0).into_iter().flatten().flatten().map(|entry| entry.path());
        for file in files.filter(|file| file.extension().is_some_and(|it| it == "partial")) {
            if file.metadata().and_then(|it| it.modified()).is_ok_and(|it| it + ABANDONED < SystemTime::now()) {
                drop(fs::remove_file(file));
            }
        }
    }

    fn folder(&self, id: &str) -> Result<PathBuf> {
        uuid::Uuid::try_parse(id).map(|_| self.0.join(id)).map_err(|_| unknown(id))
    }

    /// Adds a chunk to an upload, or begins one. Returns its id, its file and its size so far.
    pub fn receive(&self, id: Option<String>, data: &str, name: &str) -> Result<(String, PathBuf, u64)> {
        let chunk = crate::from_base64(data)?;
        let failed = format!("Could not store {name}");
        let is_first = id.is_none();
        let id = id.unwrap_or_else(random_id);
        let partial = self.folder(&id)?.with_extension("partial");
        if !is_first && !partial.exists() {
            return Err(unknown(&id));
        }
        fs::create_dir_all(&self.0).context(&failed)?;
        let mut file = File::options().append(true).create(true).open(&partial).context(&failed)?;
        let size = file.write_all(&chunk).and_then(|()| file.metadata()).context(&failed)?.len();
        if size > MAX_BYTES {
            drop(fs::remove_file(partial));
            let error = ErrorCode::TooLarge.because(format!("{name} is larger than {} MB", MAX_BYTES >> 20));
            return Err(error.hint("Copy it into the workspace in another way, and give the agent its path."));
        }
        Ok((id, partial, size))
    }

    pub fn upload(&self, upload: Upload) -> Result<Attachment> {
        let name = file_name(&upload.name);
        let (id, partial, size) = self.receive(upload.id, &upload.data, &name)?;
        if upload.more == Some(true) {
            return Ok(Attachment { id, name, image: false, size });
        }
        let (folder, failed) = (self.folder(&id)?, format!("Could not store {name}"));
        let finished = check(&partial, &name).and_then(|()| {
            fs::create_dir(&folder).and_then(|()| fs::rename(&partial, folder.join(&name))).context(&failed)
        });
        drop(fs::remove_file(partial));
        finished.and_then(|()| self.describe(&id))
    }

    /// Undoes `message`. An image that is not usable is left out, and a file that is not here stays in the text.
    pub fn of_message(&self, mut text: &str, images: Vec<Image>) -> (String, Vec<Attachment>) {
        let id_of = |path: &Path| Some(path.parent()?.strip_prefix(&self.0).ok()?.to_str()?.to_owned());
        let mut files = Vec::new();
        while let Some((before, path)) = typed::split_file(text)
            && let Some(file) = id_of(path).and_then(|id| self.describe(&id).ok())
        {
            text = before;
            files.push(file);
        }
        let upload = |(Image { mime_type, data }, number): (Image, u32)| {
            let name = format!("image-{number}.{}", mime_type.trim_start_matches("image/"));
            self.upload(Upload { id: None, name, data, more: None }).ok()
        };
        (text.into(), images.into_iter().zip(1..).filter_map(upload).chain(files.into_iter().rev()).collect())
    }

    pub fn path(&self, id: &str) -> Result<PathBuf> {
        let file = fs::read_dir(self.folder(id)?).ok().and_then(|mut files| files.next()?.ok());
        file.map(|file| file.path()).ok_or_else(|| unknown(id))
    }

    pub fn describe(&self, id: &str) -> Result<Attachment> {
        let file = self.path(id)?;
        let (name, image) =
            (file.file_name().unwrap_or_default().to_string_lossy().into(), image_format(&file).is_some());
        Ok(Attachment { id: id.into(), name, image, size: file.metadata().map_or(0, |it| it.len()) })
    }

    /// What Pi is sent: images as such, and other files by their paths.
    pub fn message(&self, text: &str, attachments: &[Attachment]) -> Result<Message> {
        let mut message = Message { text: text.into(), images: Vec::new() };
        for attachment in attachments {
            let path = self.folder(&attachment.id)?.join(&attachment.name);
            if let Some(format) = image_format(&path) {
                let bytes = fs::read(&path).context(format_args!("Could not read {}", path.display()))?;
                message
                    .images
                    .push(Image { mime_type: format.to_mime_type().into(), data: BASE64_STANDARD.encode(bytes) });
            } else {
                typed::add_file(&mut message.text, &path);
            }
        }
        Ok(message)
    }
}

fn unknown(id: &str) -> Error {
    ErrorCode::NotFound.because(format!("There is no attachment {id:?}")).hint("Attach the file again.")
}

/// The last part of a name, short enough for any file system.
fn file_name(given: &str) -> String {
    let name = given.rsplit(['/', '\\']).next().unwrap_or_default().replace(char::is_control, " ");
    let name = &name[name.ceil_char_boundary(name.len().saturating_sub(200))..];
    if name.trim_matches(['.', ' ']).is_empty() { "file".into() } else { name.into() }
}

/// The format that the content has, if models take it.
fn image_format(path: &Path) -> Option<ImageFormat> {
    let mut start = Vec::new();
    File::open(path).ok()?.take(32).read_to_end(&mut start).ok()?;
    image::guess_format(&start).ok().filter(ImageFormat::reading_enabled)
}

/// A provider that refuses an image refuses every later request of that session too, so none gets in unchecked.
fn check(path: &Path, name: &str) -> Result<()> {
    let refused = |cause: String| {
        let error = ErrorCode::Invalid.because(format!("{name} is not a usable image: {cause}"));
        error.hint("Save it again as PNG, JPEG, GIF or WebP. If it is another kind of file, give it its real ending.")
    };
    match image_format(path) {
        Some(format) => fit(path, format).map_err(|cause| match cause {
            ImageError::Limits(_) => ErrorCode::TooLarge
                .because(format!("{name} has more than 512 MB of pixels"))
                .hint("Scale it down first."),
            _ => refused(cause.to_string()),
        }),
        None if ImageFormat::from_path(name).is_ok_and(|format| format.reading_enabled()) => {
            Err(refused("its content is something else".into()))
        }
        None => Ok(()),
    }
}

fn fit(path: &Path, format: ImageFormat) -> ImageResult<()> {
    let mut decoder = ImageReader::with_format(io::BufReader::new(File::open(path)?), format).into_decoder()?;
    image::Limits::default().reserve(decoder.total_bytes())?;
    let orientation = decoder.orientation()?;
    let mut image = DynamicImage::from_decoder(decoder)?;
    if image.width().max(image.height()) > MAX_PIXELS {
        image = image.thumbnail(MAX_PIXELS, MAX_PIXELS);
    } else if format != ImageFormat::Jpeg {
        return Ok(());
    }
    // A JPEG is always written anew: it may lie on its side, and a cut one decodes without complaint.
    image.apply_orientation(orientation);
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, format)?;
    Ok(fs::write(path, bytes.into_inner())?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_upload_that_has_long_stood_still_is_removed() {
        let folder = tempfile::tempdir().unwrap();
        let attachments = Attachments::new(folder.path().into());
        let [old, new] = [(); 2].map(|()| attachments.receive(None, "AAAA", "file").unwrap().1);
        File::options().append(true).open(&old).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
        attachments.remove_abandoned();
        assert_eq!((old.exists(), new.exists()), (false, true));
    }
}
