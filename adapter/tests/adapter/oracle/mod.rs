//! A second, plain reading of each format that the adapter parses, written from the contract.
//!
//! The property tests and the fuzz targets damage a good sample and compare the two readings.

mod bundle;

use std::sync::LazyLock;

use career_adapter::{Release, check};
use serde_json::{Value, json};

pub(crate) use self::bundle::BUNDLE;

pub(crate) static RELEASE: LazyLock<Release> = LazyLock::new(Release::default);

/// A format, with a function that compares the adapter's verdict with the plain one.
pub(crate) struct Format {
    /// A sample that must be accepted.
    pub(crate) sample: fn() -> String,
    /// Whether the adapter accepts these bytes. Panics if it is wrong.
    pub(crate) judge: fn(&[u8]) -> bool,
}

pub(crate) const ENVELOPE: Format = Format {
    sample: || {
        let code = &RELEASE.error_codes[0];
        json!({ "schema_version": "career.error.v1", "code": code, "message": "No.", "field_path": "a[0].b" })
            .to_string()
    },
    judge: |bytes| {
        let text = String::from_utf8_lossy(bytes);
        let parsed = check::Envelope::parse(&text, &RELEASE).map(|envelope| json!(envelope));
        assert_eq!(parsed, envelope(&text), "{text}");
        parsed.is_some()
    },
};

pub(crate) const CATALOG: Format = Format {
    sample: || json!(RELEASE.catalog()).to_string(),
    judge: |bytes| {
        static EXPECTED: LazyLock<Value> = LazyLock::new(|| sorted(json!(RELEASE.catalog())));
        let text = String::from_utf8_lossy(bytes);
        let right = plain(&text).is_some_and(|catalog| sorted(catalog) == *EXPECTED);
        assert_eq!(check::catalog(&text, &RELEASE).is_ok(), right, "{text}");
        right
    },
};

pub(crate) const MANIFEST: Format = Format {
    sample: || PINNED.to_string().replacen('{', r#"{"engines":{"node":">=22"},"#, 1),
    judge: |bytes| {
        let text = String::from_utf8_lossy(bytes);
        let pinned = PINNED.as_object().unwrap();
        let right =
            plain(&text).is_some_and(|found| pinned.iter().all(|(key, it)| found[key] == *it));
        assert_eq!(check::manifest(&text, &RELEASE), right, "{text}");
        right
    },
};

/// The paths in this sample are Unix's.
#[cfg(unix)]
pub(crate) const NPM_OUTPUT: Format = Format {
    sample: || {
        "\n> npx\r\n/cache/_npx/1/node_modules/.bin:/a/node_modules/.bin:/bin\ndone\n".into()
    },
    judge: |bytes| {
        let text = str::from_utf8(bytes).unwrap_or_default().replace("\r\n", "\n");
        let installs = text.split('\n').filter_map(|line| {
            let entry = line.split(':').next()?.strip_prefix('/')?;
            let mut names: Vec<_> =
                entry.split('/').filter(|it| !matches!(*it, "" | ".")).collect();
            (names.pop() == Some(".bin") && names.last() == Some(&"node_modules"))
                .then(|| std::path::PathBuf::from(format!("/{}", names.join("/"))))
        });
        let only = <[_; 1]>::try_from(installs.collect::<Vec<_>>()).ok().map(|[only]| only);
        assert_eq!(check::npm_output(bytes), only, "{text}");
        only.is_some()
    },
};

static PINNED: LazyLock<Value> = LazyLock::new(|| {
    let Release { launcher, version, .. } = &*RELEASE;
    let packages: Vec<_> = RELEASE.platform_packages().collect();
    json!({
        "name": launcher.package,
        "version": version,
        "bin": { &launcher.executable: launcher.script },
        "files": launcher.files,
        "optionalDependencies": Value::from_iter(packages.iter().map(|it| (it, json!(version)))),
        "career_launcher": {
            "schema_version": launcher.schema_version,
            "executable": launcher.executable,
            "target_catalog": launcher.target_catalog,
            "platform_packages": packages,
        },
    })
});

/// The envelope in `text`, if it keeps every rule of ENV-1 and ENV-2.
pub(crate) fn envelope(text: &str) -> Option<Value> {
    let found = plain(text)?;
    let (message, path) = (found["message"].as_str()?, found.get("field_path")?);
    let is_path = |path: &str| {
        path.len() <= 100 && path.chars().all(|c| c.is_ascii_alphanumeric() || "_.[]-".contains(c))
    };
    let valid = found.as_object()?.len() == 4
        && found["schema_version"] == "career.error.v1"
        && RELEASE.error_codes.iter().any(|code| found["code"] == *code)
        && matches!(message.len(), 1..=500)
        && message.chars().all(|c| c.is_ascii() && !c.is_control())
        && (path.is_null() || path.as_str().is_some_and(is_path));
    valid.then_some(found)
}

fn sorted(mut catalog: Value) -> Value {
    if let Some(Value::Array(operations)) = catalog.get_mut("operations") {
        operations.sort_by_cached_key(|it| it["operation_id"].to_string());
    }
    catalog
}

/// Parses JSON that repeats no key, which holds if it has as many members as colons outside strings.
fn plain(text: &str) -> Option<Value> {
    let value: Value = serde_json::from_str(text).ok()?;
    let colons = |text: &str| -> usize {
        let text = text.replace(r"\\", "").replace(r#"\""#, "");
        text.split('"').step_by(2).map(|outside| outside.matches(':').count()).sum()
    };
    (colons(text) == colons(&value.to_string())).then_some(value)
}

/// Every value within `value`, itself included, with its JSON pointer.
pub(crate) fn places(value: &Value) -> Vec<(String, &Value)> {
    let mut places = vec![(String::new(), value)];
    let mut next = 0;
    while let Some((pointer, value)) = places.get(next).cloned() {
        for (index, item) in value.as_array().into_iter().flatten().enumerate() {
            places.push((format!("{pointer}/{index}"), item));
        }
        for (key, member) in value.as_object().into_iter().flatten() {
            places
                .push((format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1")), member));
        }
        next += 1;
    }
    places
}

/// `sample` with stretches replaced: each patch says where, how many bytes, and by what.
pub(crate) fn patched(sample: &str, patches: &[(u16, u8, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut bytes = sample.as_bytes().to_vec();
    for (start, length, patch) in patches {
        let start = usize::from(*start) % (bytes.len() + 1);
        let end = bytes.len().min(start + usize::from(*length));
        bytes.splice(start..end, patch.as_ref().iter().copied());
    }
    bytes
}
