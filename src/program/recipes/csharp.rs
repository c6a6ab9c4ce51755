//! Builds C# with the .NET SDK or with Mono.

use std::fs;

use anyhow::Result;

use crate::os::EnvChange;
use crate::program::build_request::BuildRequest;
use crate::program::os_strings::os_strings;
use crate::program::runnable::Runnable;

const MONO_FLAGS: [&str; 5] =
    ["-optimize+", "-unsafe", "-codepage:utf8", "-r:System.Numerics", "-d:ONLINE_JUDGE;BOJ"];

const DOTNET_FLAGS: [&str; 7] = [
    // Ignore build settings in the parent directories.
    "-p:ImportDirectoryBuildProps=false",
    // Leave no server process running after the build.
    "--disable-build-servers",
    // Print nothing but errors.
    "--nologo",
    "-v:q",
    "-clp:NoSummary;ErrorsOnly",
    // Optimise.
    "-c",
    "Release",
];

/// The megabytes of the memory limit that are left for the .NET runtime, outside the heap.
const DOTNET_OVERHEAD_MEGABYTES: u64 = 48;

/// The smallest heap that .NET is given, however low the memory limit is.
const DOTNET_MIN_HEAP_MEGABYTES: u64 = 16;

/// Builds a C# file with whichever of the two toolchains was found.
pub fn build(request: &BuildRequest) -> Result<Runnable> {
    if request.tool.path.file_stem().is_some_and(|name| name == "dotnet") {
        build_with_dotnet(request)
    } else {
        build_with_mono(request)
    }
}

fn build_with_dotnet(request: &BuildRequest) -> Result<Runnable> {
    let artifact = request.build_copy("Main.cs", Some("--version"), |directory, _copy| {
        let project = directory.join("Main.csproj");
        fs::write(&project, include_str!("Main.csproj"))?;
        let output = directory.join("out");
        Ok(os_strings!["build", project, ..DOTNET_FLAGS, "-o", output, ..request.user_flags()])
    })?;

    let heap_megabytes =
        request.megabytes.saturating_sub(DOTNET_OVERHEAD_MEGABYTES).max(DOTNET_MIN_HEAP_MEGABYTES);
    // The runtime reads this variable as a number of bytes in hexadecimal.
    let heap_limit = format!("{:x}", heap_megabytes << 20);

    let command = os_strings![&request.tool.path, artifact.path.join("out/Main.dll")];
    let mut runnable = Runnable::new(command, artifact);
    runnable.env.push(EnvChange::set("DOTNET_GCHeapHardLimit", heap_limit));
    Ok(runnable)
}

fn build_with_mono(request: &BuildRequest) -> Result<Runnable> {
    let runtime = request.tool.find_related("mono")?.path;
    let artifact = request.build_copy("Main.cs", None, |_directory, copy| {
        Ok(os_strings![..MONO_FLAGS, ..request.user_flags(), copy])
    })?;
    Ok(Runnable::new(os_strings![runtime, artifact.path.join("Main.exe")], artifact))
}
