//! `GET` on a connection that stays open. The server gives every answer's length.

use crate::dial::dial;
use crate::fault::{Fault, patiently};
use crate::plan::Plan;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use url::{Position, Url};

pub struct Http {
    stream: TcpStream,
    server: &'static Url,
}

impl Http {
    pub async fn connect(plan: &'static Plan) -> Result<Self, Fault> {
        if plan.server.scheme() != "ws" {
            return Err(Fault::Tls);
        }
        Ok(Self { stream: patiently(dial(plan)).await??, server: &plan.server })
    }

    /// The body, if the status is 200. `path` has no leading slash.
    pub async fn get(&mut self, path: &str) -> Result<String, Fault> {
        let url = self.server.join(path).expect("the path is a relative one");
        let (host, path) = (&url[Position::BeforeHost..Position::AfterPort], url.path());
        let request = format!("GET {path} HTTP/1.1\r\nHost: {host}\r\n\r\n");
        self.stream.write_all(request.as_bytes()).await?;
        let mut bytes = Vec::with_capacity(8 << 10);
        loop {
            if patiently(self.stream.read_buf(&mut bytes)).await?? == 0 {
                return Err(Fault::Closed);
            }
            match whole_answer(&bytes)? {
                None => {}
                Some((200, body)) => return Ok(body),
                Some((429 | 503, body)) => return Err(Fault::Refused(body)),
                Some((status, body)) => {
                    return Err(Fault::Status { path: path.into(), status, body });
                }
            }
        }
    }
}

/// The status and the body, once `bytes` has all of them.
fn whole_answer(bytes: &[u8]) -> Result<Option<(u16, String)>, Fault> {
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    let wrong = || Fault::Wrong { wanted: "an HTTP answer with a length".into(), got: text(bytes) };
    let mut headers = [httparse::EMPTY_HEADER; 32];
    let mut answer = httparse::Response::new(&mut headers);
    let httparse::Status::Complete(head) = answer.parse(bytes).map_err(|_| wrong())? else {
        return Ok(None);
    };
    let length = answer.headers.iter().find(|it| it.name.eq_ignore_ascii_case("content-length"));
    let length: usize = length.and_then(|it| text(it.value).parse().ok()).ok_or_else(wrong)?;
    Ok(answer.code.zip(bytes[head..].get(..length).map(text)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn waits_for_the_whole_answer() {
        let bytes = b"HTTP/1.1 404 Not Found\r\nContent-Length: 2\r\n\r\nno";
        assert!((0..bytes.len()).all(|cut| whole_answer(&bytes[..cut]).unwrap().is_none()));
        assert_eq!(whole_answer(bytes).unwrap(), Some((404, "no".into())));
        assert!(whole_answer(b"HTTP/1.1 200 OK\r\n\r\n").is_err());
    }
}
