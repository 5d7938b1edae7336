//! The floor's driver, for `measure.py`. It works as `ninefold-load` does, and prints one line of
//! JSON with the same names.

use futures::{SinkExt, StreamExt};
use std::{cell::RefCell, error::Error, fs, rc::Rc, time::Duration};
use tokio::net::{TcpSocket, TcpStream};
use tokio::task::{JoinSet, LocalSet};
use tokio::time::{Instant, sleep_until};
use tokio_tungstenite::tungstenite::{Message, protocol::WebSocketConfig};
use tokio_tungstenite::{WebSocketStream, client_async_with_config};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const USAGE: &str = "usage: drive ADDRESS PID idle GAMES
       drive ADDRESS PID play GAMES SPECTATORS PACE WARM_UP DURATION
Times are in seconds, and a pace of 0 is flat out.";

const MOVE: &str = r#"{"type":"move","game":"abcdefgh","seq":12,"seat":0,"cell":40}"#;

/// `/proc` counts CPU time in these.
const TICK_US: f64 = 10_000.0;

struct Server<'a> {
    address: &'a str,
    pid: &'a str,
}

impl Server<'_> {
    async fn seat(&self, room: u32, sockets: u32) -> Result<Table> {
        let mut members = Vec::new();
        for _ in 0..sockets {
            // From one address, `connect` slows down once half of its ports are taken.
            let socket = TcpSocket::new_v4()?;
            socket.bind(([127, 0, 0, 2 + (room % 8) as u8], 0).into())?;
            let tcp = socket.connect(self.address.parse()?).await?;
            tcp.set_nodelay(true)?;
            let url = format!("ws://{}/{room}", self.address);
            let config = WebSocketConfig::default().read_buffer_size(4096);
            members.push(client_async_with_config(url, tcp, Some(config)).await?.0);
        }
        Ok(Table(members))
    }

    /// The numbers that follow `label` in one of its files in `/proc`, with 0 for other words.
    fn numbers(&self, file: &str, label: &str) -> Result<Vec<f64>> {
        let text = fs::read_to_string(format!("/proc/{}/{file}", self.pid))?;
        let rest = text.rsplit_once(label).ok_or("the server's process has ended")?.1;
        Ok(rest.split_whitespace().map(|word| word.parse().unwrap_or(0.0)).collect())
    }

    /// User and system time.
    fn cpu_us(&self) -> Result<f64> {
        Ok(self.numbers("stat", ")")?[11..13].iter().sum::<f64>() * TICK_US)
    }

    fn kib(&self) -> Result<f64> {
        Ok(self.numbers("status", "VmRSS:")?[0])
    }
}

/// The mover, the opponent, and then the spectators.
struct Table(Vec<WebSocketStream<TcpStream>>);

impl Table {
    /// Returns when the opponent had the move. It waits for everyone, so that the relay can never
    /// put two frames in one write.
    async fn make_move(&mut self) -> Result<Instant> {
        self.0[0].send(Message::text(MOVE)).await?;
        self.0.swap(0, 1);
        self.receive(0).await?;
        let arrived = Instant::now();
        for member in 1..self.0.len() {
            self.receive(member).await?;
        }
        Ok(arrived)
    }

    async fn receive(&mut self, member: usize) -> Result<()> {
        let frame = self.0[member].next().await.ok_or("the relay closed a socket")??;
        if frame.len() == MOVE.len() { Ok(()) } else { Err("the relay changed a frame".into()) }
    }
}

async fn play(
    server: Server<'_>,
    games: u32,
    spectators: u32,
    [pace, warm_up, duration]: [Duration; 3],
) -> Result<String> {
    let mut tables = Vec::new();
    for room in 0..games {
        tables.push(server.seat(room, 2 + spectators).await?);
    }
    let (latencies, mut tasks) = (Rc::new(RefCell::new(Vec::new())), JoinSet::new());
    let start = Instant::now();
    let end = start + warm_up + duration;
    for (mut table, index) in tables.into_iter().zip(0..) {
        let latencies = latencies.clone();
        tasks.spawn_local(async move {
            // Paced games are spread evenly, and a late move does not put off the next.
            let mut due = start + pace * index / games;
            while due < end && Instant::now() < end {
                if pace.is_zero() {
                    due = Instant::now();
                } else {
                    sleep_until(due).await;
                }
                let arrived = table.make_move().await?;
                latencies.borrow_mut().push(arrived - due);
                due += pace;
            }
            Result::Ok(table)
        });
    }
    sleep_until(start + warm_up).await;
    latencies.take();
    let (began, before) = (Instant::now(), server.cpu_us()?);
    let _still_open = tasks.join_all().await.into_iter().collect::<Result<Vec<_>>>()?;
    let (seconds, cpu) = (began.elapsed().as_secs_f64(), server.cpu_us()? - before);

    let mut latencies = latencies.take();
    latencies.sort();
    let p99 = latencies.get(latencies.len() * 99 / 100).ok_or("no move was made")?;
    let count = latencies.len() as f64;
    Ok(format!(
        r#"{{"count":{count},"per_second":{},"p99_ms":{},"cpu_us":{},"frame_cpu_us":{},"server_busy":{}}}"#,
        count / seconds,
        p99.as_secs_f64() * 1e3,
        cpu / count,
        cpu / count / f64::from(2 + spectators),
        cpu / 1e6 / seconds,
    ))
}

/// Seats players who each move once, and reads the relay's memory.
async fn idle(server: Server<'_>, games: u32) -> Result<String> {
    let (empty, mut tables) = (server.kib()?, Vec::new());
    for room in 0..games {
        let mut table = server.seat(room, 2).await?;
        table.make_move().await?;
        table.make_move().await?;
        tables.push(table);
    }
    Ok(format!(r#"{{"socket_kib":{}}}"#, (server.kib()? - empty) / f64::from(2 * games)))
}

async fn run(args: &[&str]) -> Result<String> {
    let time = |text: &str| Result::Ok(Duration::try_from_secs_f64(text.parse()?)?);
    match *args {
        [address, pid, "idle", games] => idle(Server { address, pid }, games.parse()?).await,
        [address, pid, "play", games, spectators, pace, warm_up, duration] => {
            let times = [time(pace)?, time(warm_up)?, time(duration)?];
            play(Server { address, pid }, games.parse()?, spectators.parse()?, times).await
        }
        _ => Err(USAGE.into()),
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let args: Vec<&str> = args.iter().map(String::as_str).collect();
    match LocalSet::new().run_until(run(&args)).await {
        Ok(figures) => println!("{figures}"),
        Err(error) => {
            eprintln!("drive: {error}");
            std::process::exit(1);
        }
    }
}
