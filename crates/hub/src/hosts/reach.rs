//! The command that reaches a host, and what its failure means.

use super::cluster;
use piazza_protocol::{Error, ErrorCode, Pod, Reach, Result};

const SSH: [&str; 7] = [
    "ssh",
    "-T",
    // Nobody is there to type a password.
    "-oBatchMode=yes",
    "-oConnectTimeout=15",
    // The link's end must not take the user's own connections with it, nor its start their ports.
    "-oControlMaster=no",
    "-oClearAllForwardings=yes",
    "-oRemoteCommand=none",
];

/// What the user has given, which must not pass for an option.
pub fn operand(text: &str) -> Result<String> {
    match text.trim() {
        text if text.is_empty() || text.starts_with('-') || text.contains(char::is_control) => {
            let error = ErrorCode::Invalid.because(format!("{text:?} cannot be part of a host's address"));
            Err(error.hint("Give one line that does not start with a hyphen."))
        }
        text => Ok(text.into()),
    }
}

fn option(name: &str, value: &Option<String>) -> Option<String> {
    value.as_deref().map(str::trim).filter(|value| !value.is_empty()).map(|value| format!("--{name}={value}"))
}

fn program(given: &Option<String>) -> Result<String> {
    operand(given.as_deref().filter(|it| !it.trim().is_empty()).unwrap_or("piazza"))
}

pub fn kubectl(context: &Option<String>, namespace: &Option<String>) -> Vec<String> {
    [Some("kubectl".into()), option("context", context), option("namespace", namespace)].into_iter().flatten().collect()
}

pub fn command(name: &str, reach: &Reach) -> Result<Vec<String>> {
    let mut words: Vec<String> = Vec::new();
    match reach {
        Reach::Ssh(ssh) => {
            // ssh hands its command to a shell, which starts in the home folder.
            let program = program(&ssh.program)?;
            let program = program.strip_prefix("~/").map_or(program.clone(), |rest| format!("./{rest}"));
            let quoted = shlex::try_quote(&program).unwrap_or_default().into();
            words.extend(SSH.map(String::from).into_iter().chain(["--".into(), operand(&ssh.destination)?, quoted]));
        }
        Reach::Docker(it) => {
            words.extend(["docker", "exec", "-i"].map(String::from).into_iter().chain(option("user", &it.user)));
            words.extend([operand(&it.container)?, program(&it.program)?]);
        }
        Reach::Kubectl(it) => {
            words.extend(kubectl(&it.context, &it.namespace).into_iter().chain(["exec", "-i"].map(String::from)));
            words.extend(option("container", &it.container));
            words.extend([operand(&it.pod)?, "--".into(), program(&it.program)?]);
        }
        Reach::Cluster(it) => {
            let (namespace, context) = (it.namespace.clone(), it.context.clone());
            let pod = Pod { pod: cluster::pod(name), container: None, namespace, context, program: None };
            return command(name, &Reach::Kubectl(pod));
        }
        Reach::Command(it) => {
            return operand(it.command.first().map_or("", String::as_str)).map(|_| it.command.clone());
        }
    }
    words.push("app-server".into());
    Ok(words)
}

/// Why a command has ended without a link. `setup` is for what another try will not mend.
pub fn explain(name: &str, status: Option<i32>, said: &str) -> Error {
    let said = said.trim().trim_end_matches('.');
    let message = format!("{name} cannot be reached: {said}");
    let says = |words: &[&str]| words.iter().any(|words| said.contains(words));
    let hint = if says(&["Host key verification failed"]) {
        "Connect once with ssh in a terminal, and check its key there."
    } else if says(&["Permission denied ("]) {
        "ssh must get in without asking. Put your key there with ssh-copy-id, and add it to your agent."
    } else if status == Some(127) || says(&["executable file not found"]) {
        "Install Piazza there, or give the whole path of its program."
    } else if says(&["(Forbidden)"]) {
        "The account that kubectl uses needs the rights in packaging/kubernetes."
    } else {
        return ErrorCode::Failed.because(message).hint("Piazza keeps trying. Whatever runs there goes on.");
    };
    ErrorCode::Setup.because(message).hint(hint)
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::{Value, json};

    fn words(reach: Value) -> Result<Vec<String>> {
        command("box", &serde_json::from_value(reach).unwrap())
    }

    #[test]
    fn names_and_paths_stay_arguments() {
        let ssh = words(json!({"type": "ssh", "destination": "a b;c", "program": "~/my $(bin)/piazza"})).unwrap();
        assert_eq!(ssh[SSH.len()..], ["--", "a b;c", "'./my $(bin)/piazza'", "app-server"]);
        let docker = words(json!({"type": "docker", "container": "web; x", "user": "-t"})).unwrap();
        assert_eq!(docker, ["docker", "exec", "-i", "--user=-t", "web; x", "piazza", "app-server"]);
        let pod = words(json!({"type": "kubectl", "pod": "web-0", "namespace": "a b", "context": ""})).unwrap();
        assert_eq!(pod, ["kubectl", "--namespace=a b", "exec", "-i", "web-0", "--", "piazza", "app-server"]);
    }

    #[test]
    fn nothing_passes_for_an_option() {
        for reach in [
            json!({"type": "ssh", "destination": " -oProxyCommand=true"}),
            json!({"type": "ssh", "destination": "box", "program": "a\0b"}),
            json!({"type": "docker", "container": "--privileged"}),
            json!({"type": "kubectl", "pod": ""}),
            json!({"type": "command", "command": []}),
        ] {
            assert_eq!(words(reach).unwrap_err().code, ErrorCode::Invalid);
        }
    }
}
