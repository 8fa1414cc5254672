/// What to tell the user about an npm that failed, if its `stderr` has a code that we know.
pub(crate) fn npm_failure(stderr: &[u8], had_login: bool) -> Option<&'static str> {
    let stderr = String::from_utf8_lossy(stderr);
    // npm 10.6 changed the prefix.
    let prefixes = ["npm error code ", "npm ERR! code "];
    let code =
        stderr.lines().find_map(|line| prefixes.iter().find_map(|it| line.strip_prefix(it)))?;
    Some(match code.trim() {
        "E401" | "E403" if had_login => {
            "The mirror refused the login. Check CAREER_REGISTRY_TOKEN, and that it may read this package."
        }
        "E401" | "E403" | "ENEEDAUTH" => {
            "The registry wants a login. Name it with --registry, and put its token in CAREER_REGISTRY_TOKEN."
        }
        "E404" | "ETARGET" => {
            "The registry does not have this release of Career Core. Check --release and --registry, and whether the mirror needs CAREER_REGISTRY_TOKEN."
        }
        "E407" => "The proxy wants a login. Put it in HTTPS_PROXY.",
        "ENOTFOUND" | "EAI_AGAIN" | "ECONNREFUSED" | "ECONNRESET" | "ETIMEDOUT" | "ENETUNREACH"
        | "EHOSTUNREACH" => {
            "npm could not reach the registry. Check the network and HTTPS_PROXY, or name a mirror with --registry."
        }
        code if code.contains("CERT") || code.starts_with("UNABLE_TO_VERIFY") => {
            "npm does not trust the registry's certificate. Set NODE_USE_SYSTEM_CA=1 or NODE_EXTRA_CA_CERTS."
        }
        "EINTEGRITY" => "The registry sent a package that does not match its checksum.",
        "ENOSPC" | "EDQUOT" => "There is no room for npm's download in the user's cache folder.",
        "EACCES" | "EPERM" | "EROFS" => {
            "npm was denied access to a file in the user's cache folder."
        }
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_code_is_found_in_either_of_npms_formats() {
        let said = |stderr: &str, had_login| npm_failure(stderr.as_bytes(), had_login).unwrap();
        assert!(said("npm warn x\r\nnpm ERR! code E401\r\n", false).contains("wants a login"));
        assert!(said("npm error code E401\n", true).contains("refused the login"));
        assert!(said("npm error code SELF_SIGNED_CERT_IN_CHAIN\n", false).contains("certificate"));
        assert_eq!(npm_failure(b"npm error code 1\nnpm error E401", false), None);
    }
}
