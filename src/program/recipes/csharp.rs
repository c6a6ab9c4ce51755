//! Builds C#.

use std::fs;

use anyhow::Result;

use crate::program::build_request::BuildRequest;
use crate::program::os_strings::words;
use crate::program::runnable::Runnable;

pub fn mono(request: &BuildRequest) -> Result<Runnable> {
    const FLAGS: [&str; 5] =
        ["-optimize+", "-unsafe", "-codepage:utf8", "-r:System.Numerics", "-d:ONLINE_JUDGE;BOJ"];
    let runtime = request.tool.sibling("mono")?.path;
    let built = request.alone("Main.cs", None, |_, copy| {
        Ok(words![..FLAGS, ..&request.build_options.flags, copy])
    })?;
    Ok(Runnable::of(words![runtime, built.path.join("Main.exe")], built))
}

pub fn dotnet(request: &BuildRequest) -> Result<Runnable> {
    let built = request.alone("Main.cs", Some("--version"), |directory, _| {
        let project = directory.join("Main.csproj");
        fs::write(&project, include_str!("Main.csproj"))?;
        // No settings of the folders above it apply, and no server outlives the build.
        let alone = ["-p:ImportDirectoryBuildProps=false", "--disable-build-servers"];
        let quiet = ["--nologo", "-v:q", "-clp:NoSummary;ErrorsOnly", "-c", "Release", "-o"];
        Ok(words![
            "build",
            project,
            ..alone,
            ..quiet,
            directory.join("out"),
            ..&request.build_options.flags
        ])
    })?;
    let heap = format!("{:x}", request.megabytes.saturating_sub(48).max(16) << 20);
    let env = vec![("DOTNET_GCHeapHardLimit".into(), Some(heap.into()))];
    Ok(Runnable {
        env,
        ..Runnable::of(words![&request.tool.path, built.path.join("out/Main.dll")], built)
    })
}
