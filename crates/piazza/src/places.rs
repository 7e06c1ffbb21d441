//! What the environment says of where Piazza's data and Pi are.

use etcetera::BaseStrategy;
use piazza_protocol::{Context, Environment, ErrorCode, Result};
use std::path::{Path, PathBuf};
use std::{env, path};

pub fn environment() -> Environment {
    let travelling = piazza_exec::portable_folder().map(|data| data.join("pi")).filter(|folder| folder.is_dir());
    let travelling = travelling.map(|folder| ("PI_CODING_AGENT_DIR".into(), folder.into_os_string()));
    let variables = travelling.into_iter().chain(env::vars_os());
    variables.filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?))).collect()
}

pub fn absolute(path: &Path) -> Result<String> {
    let invalid = |cause| ErrorCode::Invalid.because(format!("{path:?} is not a usable path: {cause}"));
    Ok(path::absolute(path).map_err(invalid)?.display().to_string())
}

fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// The folder that a variable names, or Piazza's own in one of the platform's.
fn folder(name: &str, usual: fn(&dyn BaseStrategy) -> PathBuf) -> Result<PathBuf> {
    let usual = || etcetera::base_strategy::choose_native_strategy().map(|base| usual(&base).join("piazza"));
    let folder = variable(name).map_or_else(usual, Ok).context(format_args!("{name} is not set"))?;
    absolute(&folder).map(PathBuf::from)
}

pub fn data_folder() -> Result<PathBuf> {
    let portable = piazza_exec::portable_folder().filter(|_| variable("PIAZZA_DATA_DIR").is_none());
    portable.map_or_else(|| folder("PIAZZA_DATA_DIR", |base| base.data_dir()), Ok)
}

pub fn runtime_folder() -> Result<PathBuf> {
    folder("PIAZZA_RUNTIME_DIR", |base| base.cache_dir())
}

pub fn own_pi() -> Option<PathBuf> {
    // Pi starts in the workspace, where a relative path means something else. A bare name is looked up on the PATH.
    let anchor = |pi: PathBuf| if pi.components().count() > 1 { path::absolute(&pi).unwrap_or(pi) } else { pi };
    variable("PIAZZA_PI").map(anchor)
}
