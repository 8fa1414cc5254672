use std::{
    collections::BTreeMap,
    fs,
    io::{self, BufRead, BufReader, Write},
    net::{TcpListener, TcpStream},
    path::Path,
    process::Command,
    sync::{Arc, Mutex, PoisonError},
    thread,
};

use serde_json::{Value, json};

/// An npm registry on the loopback interface, for tests that run the real npm.
#[derive(Debug)]
pub struct Registry {
    url: String,
    requests: Arc<Mutex<Vec<String>>>,
}

impl Registry {
    /// Serves each of these package folders until this process ends. Packing them needs `tar`.
    pub fn serve(packages: &[&Path]) -> io::Result<Self> {
        let listener = TcpListener::bind("127.0.0.1:0")?;
        let url = format!("http://{}/", listener.local_addr()?);
        let mut files = BTreeMap::new();
        for (index, folder) in packages.iter().enumerate() {
            let (path, listing) = listing(folder, &format!("{url}{index}.tgz"))?;
            files.insert(path, listing.to_string().into_bytes());
            files.insert(format!("/{index}.tgz"), tarball(folder)?);
        }
        let registry = Self { url, requests: Arc::default() };
        let requests = registry.requests.clone();
        thread::Builder::new().spawn(move || {
            for stream in listener.incoming().flatten() {
                let path = requested_path(&stream);
                let file = files.get(&path);
                requests.lock().unwrap_or_else(PoisonError::into_inner).push(path);
                let _ = respond(stream, file);
            }
        })?;
        Ok(registry)
    }

    /// What `--registry` takes.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// The path of every request so far, in lower case.
    pub fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

/// Where npm asks for the package in `folder`, and what it is told.
fn listing(folder: &Path, tarball: &str) -> io::Result<(String, Value)> {
    let mut manifest: Value = serde_json::from_slice(&fs::read(folder.join("package.json"))?)?;
    manifest["dist"] = json!({ "tarball": tarball });
    let [name, version] = ["name", "version"].map(|key| manifest[key].as_str().unwrap_or_default());
    let listing = json!({ "name": name, "dist-tags": { "latest": version }, "versions": { version: manifest } });
    Ok((format!("/{}", name.replace('/', "%2f")), listing))
}

/// npm drops the first folder of each path, whatever it is called.
fn tarball(folder: &Path) -> io::Result<Vec<u8>> {
    let (parent, name) = folder.parent().zip(folder.file_name()).ok_or(io::ErrorKind::NotFound)?;
    let tar = Command::new("tar").args(["-czf", "-"]).arg(name).current_dir(parent).output()?;
    tar.status.success().then_some(tar.stdout).ok_or_else(|| io::Error::other("tar failed"))
}

fn requested_path(stream: &TcpStream) -> String {
    let lines = BufReader::new(stream).lines().map_while(Result::ok);
    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    head.first().and_then(|line| line.split(' ').nth(1)).unwrap_or_default().to_lowercase()
}

fn respond(mut stream: TcpStream, file: Option<&Vec<u8>>) -> io::Result<()> {
    let (status, body) = file.map_or((404, &b"{}"[..]), |file| (200, file));
    let head = format!(
        "HTTP/1.1 {status} -\r\nContent-Length: {}\r\nConnection: close\r\n\r\n",
        body.len()
    );
    stream.write_all(&[head.as_bytes(), body].concat())
}
