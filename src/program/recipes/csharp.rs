//! Builds C#.

use std::fs;

use anyhow::Result;

use crate::program::build_request::BuildRequest;
use crate::program::os_strings::os_strings;
use crate::program::runnable::Runnable;

pub fn build_with_mono(request: &BuildRequest) -> Result<Runnable> {
    const FLAGS: [&str; 5] =
        ["-optimize+", "-unsafe", "-codepage:utf8", "-r:System.Numerics", "-d:ONLINE_JUDGE;BOJ"];
    let runtime = request.tool.find_related("mono")?.path;
    let artifact = request.build_copy("Main.cs", None, |_, copy| {
        Ok(os_strings![..FLAGS, ..&request.build_options.flags, copy])
    })?;
    Ok(Runnable::new(os_strings![runtime, artifact.path.join("Main.exe")], artifact))
}

pub fn build_with_dotnet(request: &BuildRequest) -> Result<Runnable> {
    let artifact = request.build_copy("Main.cs", Some("--version"), |directory, _| {
        let project = directory.join("Main.csproj");
        fs::write(&project, include_str!("Main.csproj"))?;
        // No settings of the folders above it apply, and no server outlives the build.
        let alone = ["-p:ImportDirectoryBuildProps=false", "--disable-build-servers"];
        let quiet = ["--nologo", "-v:q", "-clp:NoSummary;ErrorsOnly", "-c", "Release", "-o"];
        Ok(os_strings![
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
        ..Runnable::new(
            os_strings![&request.tool.path, artifact.path.join("out/Main.dll")],
            artifact,
        )
    })
}
