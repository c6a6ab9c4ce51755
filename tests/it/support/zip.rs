//! Builds zip archives, including ones with member names that no well-behaved tool would write.

use std::io::Write;

use bstr::ByteSlice;
use flate2::Compression;
use flate2::write::DeflateEncoder;
use rawzip::{CompressionMethod, ZipArchiveWriter};

/// A file in a zip archive.
pub struct ZipMember {
    name: Vec<u8>,
    contents: Vec<u8>,
}

impl ZipMember {
    /// Creates a member. Its name is stored exactly as given, and need not be UTF-8.
    pub fn new(name: impl AsRef<[u8]>, contents: impl AsRef<[u8]>) -> ZipMember {
        ZipMember { name: name.as_ref().to_vec(), contents: contents.as_ref().to_vec() }
    }
}

/// Returns an archive of up to 26 members, each compressed with deflate.
///
/// The zip library would refuse or change unusual names. So each member is written under a
/// placeholder of the same length, which is then replaced in the finished archive.
pub fn zip_archive(members: &[ZipMember]) -> Vec<u8> {
    let mut writer = ZipArchiveWriter::new(Vec::new());
    for (index, member) in members.iter().enumerate() {
        let name = placeholder_name(index, member);
        let file = writer.new_file(&name).compression_method(CompressionMethod::DEFLATE);
        let (mut entry, config) = file.start().unwrap();
        let mut data = config.wrap(DeflateEncoder::new(&mut entry, Compression::default()));
        data.write_all(&member.contents).unwrap();
        let (encoder, descriptor) = data.finish().unwrap();
        encoder.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }

    let mut archive = writer.finish().unwrap();
    for (index, member) in members.iter().enumerate() {
        archive = archive.replace(placeholder_name(index, member), &member.name);
    }
    archive
}

/// Returns "AAA…" for the first member, "BBB…" for the second, and so on.
fn placeholder_name(index: usize, member: &ZipMember) -> String {
    let letter = ('A'..='Z').nth(index).expect("there should be at most 26 members");
    letter.to_string().repeat(member.name.len())
}
