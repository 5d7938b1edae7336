//! RFC 6455, with frames built byte by byte.

use super::helpers::*;
use crate::support::{Peer, Table, patiently};
use futures::StreamExt;
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::Message;

const FIN: u8 = 0x80;
const MORE: u8 = 0x0;
const TEXT: u8 = 0x1;
const CLOSE: u8 = 0x8;
const PING: u8 = 0x9;
const PONG: u8 = 0xA;

const MAX_REQUEST: usize = 16 << 10;

fn header(first_byte: u8, length: u64) -> Vec<u8> {
    match length {
        0..126 => vec![first_byte, 0x80 | length as u8],
        126..65_536 => [&[first_byte, 0x80 | 126][..], &(length as u16).to_be_bytes()].concat(),
        _ => [&[first_byte, 0x80 | 127][..], &length.to_be_bytes()].concat(),
    }
}

fn frame(first_byte: u8, payload: &[u8]) -> Vec<u8> {
    let mask = [0x12, 0x34, 0x56, 0x78];
    let masked = payload.iter().zip(mask.iter().cycle()).map(|(byte, mask)| byte ^ mask);
    header(first_byte, payload.len() as u64).into_iter().chain(mask).chain(masked).collect()
}

fn close(code: u16, reason: &[u8]) -> Vec<u8> {
    frame(FIN | CLOSE, &[&code.to_be_bytes(), reason].concat())
}

fn padded_ping(bytes: usize) -> Vec<u8> {
    format!("{:<bytes$}", bare("ping").to_string()).into_bytes()
}

async fn write(peer: &mut Peer, bytes: &[u8]) {
    peer.socket.get_mut().write_all(bytes).await.unwrap();
}

#[tokio::test]
async fn a_message_may_be_split_anywhere_even_inside_a_character() {
    let server = server("").await;
    let mut peer = server.stranger().await;
    write(&mut peer, &frame(TEXT, b"")).await;
    for byte in json!({"type": "hello", "name": "Zoë 🎲"}).to_string().bytes() {
        write(&mut peer, &frame(MORE, &[byte])).await;
    }
    for byte in frame(FIN | MORE, b"") {
        write(&mut peer, &[byte]).await;
    }
    has(&peer.expect("welcome").await, json!({"player": {"name": "Zoë 🎲"}}));
}

#[tokio::test]
async fn a_ping_between_fragments_is_answered_before_the_message_is_whole() {
    let server = server("").await;
    let mut peer = server.stranger().await;
    let start =
        [frame(TEXT, br#"{"type":"#), frame(FIN | PONG, b"unasked"), frame(FIN | PING, b"?")];
    write(&mut peer, &start.concat()).await;
    let answer = patiently("a pong", peer.socket.next()).await.unwrap().unwrap();
    assert_eq!(answer, Message::Pong("?".into()));
    write(&mut peer, &frame(FIN | MORE, br#""hello"}"#)).await;
    peer.expect("welcome").await;
}

#[tokio::test]
async fn a_request_of_exactly_sixteen_kib_is_taken() {
    let server = server("").await;
    let mut peer = server.player("left").await;
    let request = padded_ping(MAX_REQUEST);
    let (start, end) = request.split_at(9_000);
    for bytes in
        [frame(FIN | TEXT, &request), [frame(TEXT, start), frame(FIN | MORE, end)].concat()]
    {
        write(&mut peer, &bytes).await;
        peer.expect("pong").await;
    }
}

#[tokio::test]
async fn a_broken_frame_closes_its_socket_with_the_right_code_and_no_other() {
    // The sizes hold even when every rate and count is lifted.
    let server = server("--limits off").await;
    let mut table = Table::invited(&server, json!({})).await;
    let over = padded_ping(MAX_REQUEST + 1);
    let (start, end) = over.split_at(9_000);
    let cases = [
        ("invalid UTF-8", frame(FIN | TEXT, b"\"\xff\""), 1007),
        ("a surrogate", [frame(TEXT, b"\xed"), frame(FIN | MORE, b"\xa0\x80")].concat(), 1007),
        ("half a character", [frame(TEXT, b"a"), frame(FIN | MORE, b"\xc3")].concat(), 1007),
        ("a reason that is not UTF-8", close(1000, b"\xff"), 1007),
        ("no mask", vec![FIN | TEXT, 2, b'{', b'}'], 1002),
        ("a reserved bit", frame(FIN | 0x40 | TEXT, b"{}"), 1002),
        ("a reserved opcode", frame(FIN | 0x3, b""), 1002),
        ("a reserved control opcode", frame(FIN | 0xB, b""), 1002),
        ("a continuation of nothing", frame(FIN | MORE, b"{}"), 1002),
        ("a message inside another", [frame(TEXT, b"{"), frame(FIN | TEXT, b"}")].concat(), 1002),
        ("a fragmented ping", frame(PING, b""), 1002),
        ("a long ping", frame(FIN | PING, &[0; 126]), 1002),
        ("half a close code", frame(FIN | CLOSE, &[3]), 1002),
        ("a close code that is never sent", close(1005, b""), 1002),
        ("a close code below the range", close(999, b""), 1002),
        ("a byte too many", frame(FIN | TEXT, &over), 1009),
        ("too many in fragments", [frame(TEXT, start), frame(FIN | MORE, end)].concat(), 1009),
        ("a terabyte announced", [header(FIN | TEXT, 1 << 40), vec![0; 4]].concat(), 1009),
    ];
    for (what, bytes, code) in cases {
        let mut peer = server.stranger().await;
        write(&mut peer, &bytes).await;
        assert_eq!(peer.close_code().await, Some(code), "{what}");
    }
    table.play(&OPENING).await;
    server.await_metric("connections", 2).await;
}

#[tokio::test]
async fn a_close_is_echoed_and_then_the_server_hangs_up() {
    let server = server("").await;
    let codes = [1000, 1001, 1011, 3000, 4999].map(|code: u16| code.to_be_bytes().to_vec());
    for payload in codes.into_iter().chain([Vec::new()]) {
        let mut peer = server.stranger().await;
        write(&mut peer, &frame(FIN | CLOSE, &payload)).await;
        let mut echo = Vec::new();
        patiently("the end", peer.socket.get_mut().read_to_end(&mut echo)).await.unwrap();
        assert_eq!(echo, [vec![FIN | CLOSE, payload.len() as u8], payload].concat());
    }
}

#[tokio::test]
async fn a_move_sent_just_before_a_close_is_made() {
    let server = server("").await;
    let Table { room, mut x, mut o } = Table::invited(&server, json!({})).await;
    let last = frame(FIN | TEXT, play(&room, [4, 0]).to_string().as_bytes());
    write(&mut x, &[last, close(1000, b"bye")].concat()).await;
    has(&o.expect("moved").await, json!({"at": [4, 0]}));
    o.await_online(false, true).await;
}

#[tokio::test]
async fn frames_that_come_with_the_handshake_are_not_lost() {
    let server = server("").await;
    let mut stream = TcpStream::connect(server.address).await.unwrap();
    let handshake = "GET /ws HTTP/1.1\r\nHost: test\r\nConnection: keep-alive, Upgrade\r\n\
        Upgrade: WebSocket\r\nSec-WebSocket-Version: 13\r\n\
        Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n\r\n";
    stream.write_all(&[handshake.as_bytes(), &close(4321, b"")].concat()).await.unwrap();
    let mut response = Vec::new();
    patiently("the end", stream.read_to_end(&mut response)).await.unwrap();
    // The key and its answer are the RFC's own example.
    assert!(String::from_utf8_lossy(&response).contains("s3pPLMBiTxaQ9kYGzzhZRbK+xOo="));
    assert!(response.ends_with(&4321u16.to_be_bytes()));
}
