//! Getting one file of an index, from the web or from a folder.

use crate::address::{Address, is_local, redirected};
use emberkeep_files::{self as files, Problem};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};
use ureq::http::{Response, StatusCode, Uri, header};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};

/// How long a server may say nothing.
const PATIENCE: Duration = Duration::from_secs(10);
/// In bytes a second. A reply that trickles would otherwise never end.
const SLOWEST: f64 = 1000.0;
const MAX_REDIRECTS: usize = 8;

static AGENT: LazyLock<Agent> = LazyLock::new(|| {
    let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier);
    #[cfg(target_os = "linux")]
    #[expect(deprecated, reason = "its successor takes minutes to build")]
    let tls =
        tls.unversioned_rustls_crypto_provider(rustls::crypto::ring::default_provider().into());
    #[cfg(not(target_os = "linux"))]
    let tls = tls.provider(ureq::tls::TlsProvider::NativeTls);
    let patience = Some(PATIENCE);
    let config = Agent::config_builder()
        .tls_config(tls.build())
        .http_status_as_error(false)
        .max_redirects(0);
    let config =
        config.timeout_resolve(patience).timeout_connect(patience).timeout_recv_response(patience);
    config
        .timeout_per_read(patience)
        .user_agent(concat!("Emberkeep/", env!("CARGO_PKG_VERSION")))
        .build()
        .into()
});

/// How far some downloads have come, for another thread to show or to stop.
#[derive(Debug, Default)]
pub struct Progress {
    /// The bytes so far.
    pub bytes: AtomicU64,
    /// Set it to have them end.
    pub is_cancelled: AtomicBool,
}

pub struct Reply {
    pub bytes: Vec<u8>,
    pub etag: Option<String>,
}

/// The file at `path`, of up to `limit` bytes; `None` if it still has this `etag`.
pub fn get(
    index: &Address,
    path: &str,
    limit: u64,
    etag: Option<&str>,
    progress: &Progress,
) -> Result<Option<Reply>, Problem> {
    let failed = |why: String| Problem::new(why).about(path);
    if !index.is_url() {
        let file =
            open_within(Path::new(index.as_str()), path).map_err(|it| failed(it.to_string()))?;
        let bytes = drain(file, limit, progress).map_err(failed)?;
        return Ok(Some(Reply { bytes, etag: None }));
    }
    let uri = format!("{index}/{path}").parse().map_err(Problem::new)?;
    let mut response = request(uri, etag).map_err(failed)?;
    match response.status() {
        StatusCode::NOT_MODIFIED if etag.is_some() => Ok(None),
        StatusCode::OK => {
            let etag = text_of(&response, header::ETAG).map(String::from);
            let bytes = drain(response.body_mut().as_reader(), limit, progress).map_err(failed)?;
            Ok(Some(Reply { bytes, etag }))
        }
        status => Err(failed(format!("the server answered {status}"))),
    }
}

fn open_within(folder: &Path, path: &str) -> io::Result<File> {
    let (folder, file) = (folder.canonicalize()?, folder.join(path).canonicalize()?);
    if !file.starts_with(folder) || !file.is_file() {
        return Err(io::Error::other("it is not a file in the index"));
    }
    File::open(file)
}

fn text_of(response: &Response<Body>, name: header::HeaderName) -> Option<&str> {
    response.headers().get(name)?.to_str().ok()
}

fn request(mut uri: Uri, etag: Option<&str>) -> Result<Response<Body>, String> {
    for _ in 0..=MAX_REDIRECTS {
        let proxy = AGENT.config().proxy().filter(|_| !is_local(&uri)).cloned();
        let mut request = AGENT.get(&uri).config().proxy(proxy).build();
        if let Some(etag) = etag {
            request = request.header(header::IF_NONE_MATCH, etag);
        }
        let response = request.call().map_err(in_words)?;
        match text_of(&response, header::LOCATION).filter(|_| response.status().is_redirection()) {
            None => return Ok(response),
            Some(to) => {
                uri = redirected(&uri, to).ok_or_else(|| {
                    format!("it redirects to `{}`, which is not safe", files::excerpt(to))
                })?
            }
        }
    }
    Err("it redirects too many times".into())
}

fn drain(source: impl Read, limit: u64, progress: &Progress) -> Result<Vec<u8>, String> {
    let (mut source, mut bytes, mut buffer, began) =
        (source.take(limit + 1), Vec::new(), vec![0; 64 << 10], Instant::now());
    loop {
        let count = source.read(&mut buffer).map_err(|it| in_words(it.into()))?;
        bytes.extend_from_slice(&buffer[..count]);
        progress.bytes.fetch_add(count as u64, Relaxed);
        let allowed = PATIENCE + Duration::from_secs_f64(bytes.len() as f64 / SLOWEST);
        match count {
            _ if progress.is_cancelled.load(Relaxed) => return Err("it was cancelled".into()),
            _ if bytes.len() as u64 > limit => {
                return Err(format!("it is longer than {limit} bytes"));
            }
            0 => return Ok(bytes),
            _ if began.elapsed() > allowed => return Err("it comes too slowly".into()),
            _ => {}
        }
    }
}

fn in_words(error: ureq::Error) -> String {
    match error {
        ureq::Error::Timeout(_) => {
            format!("there was no answer for {} seconds", PATIENCE.as_secs())
        }
        ureq::Error::Io(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
            "the reply was cut off".into()
        }
        ureq::Error::Io(error) => error.to_string(),
        other => other.to_string(),
    }
}
