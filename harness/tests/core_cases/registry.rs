//! A registry on the loopback interface that serves a few package folders.

use std::{
    collections::BTreeMap,
    fs,
    io::{BufRead, BufReader, Write},
    net::TcpListener,
    path::Path,
    process::Command,
    thread,
};

use serde_json::{Value, json};

/// Serves until the test process ends, and returns its address.
pub(crate) fn serve(packages: &[&Path]) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/", listener.local_addr().unwrap());
    let mut files = BTreeMap::new();
    for (index, folder) in packages.iter().enumerate() {
        let mut manifest: Value =
            serde_json::from_slice(&fs::read(folder.join("package.json")).unwrap()).unwrap();
        manifest["dist"] = json!({ "tarball": format!("{url}{index}.tgz") });
        let (name, version) =
            (manifest["name"].as_str().unwrap(), manifest["version"].as_str().unwrap());
        let listing = json!({ "name": name, "dist-tags": { "latest": version }, "versions": { version: manifest } });
        files.insert(format!("/{}", name.replace('/', "%2f")), listing.to_string().into_bytes());
        files.insert(format!("/{index}.tgz"), tarball(folder));
    }
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let head = BufReader::new(&stream)
                .lines()
                .map_while(Result::ok)
                .take_while(|line| !line.is_empty());
            let head: Vec<_> = head.collect();
            let file =
                head.first().and_then(|line| files.get(&line.split(' ').nth(1)?.to_lowercase()));
            let (status, body) = file.map_or((404, &b"{}"[..]), |file| (200, file));
            let head = format!(
                "HTTP/1.1 {status} -\r\nContent-Length: {}\r\nConnection: close\r\n\r\n",
                body.len()
            );
            let _ = stream.write_all(&[head.as_bytes(), body].concat());
        }
    });
    url
}

/// npm drops the first folder of each path, whatever it is called.
fn tarball(folder: &Path) -> Vec<u8> {
    let mut tar = Command::new("tar");
    tar.args(["-czf", "-"]).arg(folder.file_name().unwrap()).current_dir(folder.parent().unwrap());
    tar.output().unwrap().stdout
}
