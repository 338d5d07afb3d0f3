//! Web servers on the loopback address.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};

const SERVE: &str = "
import http.server, ssl, sys
server = http.server.ThreadingHTTPServer(('127.0.0.1', 0), http.server.SimpleHTTPRequestHandler)
if sys.argv[1:]:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(sys.argv[1])
    server.socket = context.wrap_socket(server.socket, server_side=True)
print(server.server_port, flush=True)
server.serve_forever()";

/// Python's static server, until this is dropped.
pub struct WebServer {
    /// Its address.
    pub url: String,
    process: Child,
}

impl WebServer {
    /// Serves a folder, by HTTPS if it has a file with a key and a certificate.
    pub fn start(folder: &Path, certificate: Option<&Path>) -> Self {
        let mut python = Command::new("python3");
        python.args(["-c", SERVE]).args(certificate).current_dir(folder);
        let mut process = python.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let port = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self {
            url: format!("{}://127.0.0.1:{port}", certificate.map_or("http", |_| "https")),
            process,
        }
    }
}

impl Drop for WebServer {
    fn drop(&mut self) {
        let _ = (self.process.kill(), self.process.wait());
    }
}

type Mischief = Arc<dyn Fn(&str, &mut TcpStream) -> bool + Send + Sync>;

/// A server with `ETag`s, which can be made to misbehave.
#[derive(Clone)]
pub struct MockServer {
    /// Its address.
    pub url: String,
    /// The head of each request so far, in lower case.
    pub requests: Arc<Mutex<Vec<String>>>,
    mischief: Arc<Mutex<Mischief>>,
}

impl MockServer {
    /// Serves a folder.
    pub fn start(folder: PathBuf) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let server = Self {
            url,
            requests: Arc::default(),
            mischief: Arc::new(Mutex::new(Arc::new(|_, _| false))),
        };
        let own = server.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (own, folder) = (own.clone(), folder.clone());
                std::thread::spawn(move || own.answer(stream, &folder));
            }
        });
        server
    }

    /// `mischief` is given each request's path first, and says whether it has answered.
    pub fn misbehave(
        &self,
        mischief: impl Fn(&str, &mut TcpStream) -> bool + Send + Sync + 'static,
    ) {
        *self.mischief.lock().unwrap() = Arc::new(mischief);
    }

    fn answer(&self, mut stream: TcpStream, folder: &Path) {
        let lines =
            BufReader::new(&stream).lines().map_while(Result::ok).take_while(|it| !it.is_empty());
        let head = Vec::from_iter(lines).join("\n").to_lowercase();
        let path = head.split(' ').nth(1).unwrap_or_default();
        self.requests.lock().unwrap().push(head.clone());
        let mischief = self.mischief.lock().unwrap().clone();
        if mischief(path, &mut stream) {
            return;
        }
        let file = std::fs::read(folder.join(path.trim_start_matches('/')));
        let etag = format!("\"{}\"", file.iter().flatten().map(|&it| u64::from(it)).sum::<u64>());
        let (status, body) = match file {
            Ok(_) if head.contains(&etag) => (304, Vec::new()),
            Ok(bytes) => (200, bytes),
            Err(_) => (404, Vec::new()),
        };
        let head = format!(
            "HTTP/1.1 {status} -\r\nConnection: close\r\nETag: {etag}\r\nContent-Length: {}\r\n\r\n",
            body.len()
        );
        let _ = stream.write_all(&[head.into_bytes(), body].concat());
    }
}
