//! Who is who: the player of a token, a code or a cookie, and a new name.

use super::session::Session;
use crate::protocol::{ErrorCode, Hello, Refusal, TextError, clean_name};
use crate::referee::{Person, PlayerId};
use crate::server::actors::lobby;
use crate::server::common::{
    Address, Allowance, Guess, banned, clock, guest_name, not_allowed, unavailable,
};
use crate::server::edge::token::{Code, Token, check_in_force};
use crate::server::edge::{Edge, bad_message};
use crate::server::transport::Notice;
use crate::store::{ERASED_NAME, Redemption, StoreError, StoredPlayer, Write};

/// Whoever has said `hello`.
pub struct Arrival {
    pub person: Person,
    pub token: Token,
    pub stored: Option<StoredPlayer>,
    /// Whether the `hello` has changed the name.
    pub renamed: bool,
}

/// The socket gets the player's notices from before they are read, so that no change falls between.
pub async fn recognise(
    session: &mut Session<'_>,
    hello: &Hello,
    cookie: Option<Token>,
) -> Result<Arrival, Refusal> {
    let (edge, address) = (session.edge, session.address);
    // Clients send a saved name at every visit, and the first release took these.
    let was_saved = |name: &&str| {
        let cleaned = clean_name(name);
        hello.token.is_some()
            && matches!(cleaned.as_deref(), Err(TextError::Invisible) | Ok(ERASED_NAME))
    };
    let asked =
        hello.name.as_deref().filter(|name| !was_saved(name)).map(check_name).transpose()?;
    let cookie = cookie.filter(|_| hello.fresh != Some(true));
    let known = match (&hello.token, &hello.code, cookie) {
        (Some(_), Some(_), _) => return Err(bad_message("send a `token` or a `code`, not both")),
        (Some(token), ..) => Some(look_up(session, token.parse()?).await?),
        (_, Some(code), _) => Some(look_up(session, redeem(edge, address, code).await?).await?),
        (.., Some(token)) => match look_up(session, token).await {
            // A script cannot clear the cookie.
            Err(refusal) if refusal.code == ErrorCode::BadToken => None,
            found => Some(found?),
        },
        _ => None,
    };
    let (token, stored) = known.unwrap_or_else(|| (Token::random(), None));
    let id = stored.as_ref().map_or_else(|| token.player(), |stored| stored.id);
    session.socket.identify(Some(id));
    let (name, renamed) = match (asked, &stored) {
        (_, Some(stored)) if stored.sanctions.banned => return Err(banned()),
        // A rename that is refused must not shut the player out. The next `hello` tries again.
        (Some(new), Some(stored)) if new != stored.name && !stored.sanctions.name_locked => {
            let renamed = rename(edge, address, id, &new).await;
            renamed.map_or((stored.name.clone(), false), |name| (name, true))
        }
        (_, Some(stored)) => (stored.name.clone(), false),
        (asked, None) => (asked.unwrap_or_else(|| guest_name(id)), false),
    };
    let person = Person { id, name, bot: hello.bot.unwrap_or(false) };
    Ok(Arrival { person, token, stored, renamed })
}

async fn look_up(
    session: &mut Session<'_>,
    token: Token,
) -> Result<(Token, Option<StoredPlayer>), Refusal> {
    let mut id = token.player();
    loop {
        session.socket.identify(Some(id));
        match session.read(|store| store.player(token.player())).await? {
            // A second token stands for another id.
            Some(stored) if stored.id != id => id = stored.id,
            stored => return stored.iter().try_for_each(check_in_force).map(|()| (token, stored)),
        }
    }
}

/// The player with this id, who is stored or online, and what is stored of them.
pub async fn find(
    session: &Session<'_>,
    id: &str,
) -> Result<(Person, Option<StoredPlayer>), Refusal> {
    let id = parse_id(id)?;
    if let Some(stored) = session.read(|store| store.player(id)).await? {
        if stored.sanctions.erased {
            return Err(no_such_player());
        }
        return Ok((Person { id: stored.id, name: stored.name.clone(), bot: false }, Some(stored)));
    }
    let online = lobby::locate(&session.edge.lobby, id).await?.person.ok_or_else(no_such_player)?;
    Ok(((*online).clone(), None))
}

pub fn parse_id(id: &str) -> Result<PlayerId, Refusal> {
    id.parse().map_err(|()| no_such_player())
}

fn no_such_player() -> Refusal {
    Refusal::new(ErrorCode::NoSuchPlayer, "Nobody here has that id.")
}

/// Each of the player's sockets is sent `renamed`.
pub async fn rename(
    edge: &Edge,
    address: Address,
    id: PlayerId,
    name: &str,
) -> Result<String, Refusal> {
    let name = check_name(name)?;
    edge.allowances.take(Allowance::Changes, address, clock::now())?;
    match edge.storage.write(Write::Rename(id, name.clone())).await {
        Err(StoreError::Conflict) => {
            return Err(not_allowed(
                "Whoever runs this server chose your name, and only they can change it.",
            ));
        }
        written => written?,
    };
    edge.network.notify(id, Notice::Renamed(name.clone()));
    Ok(name)
}

/// Gives a new token for the code's player.
async fn redeem(edge: &Edge, address: Address, code: &str) -> Result<Token, Refusal> {
    let (hash, now, token) = (code.parse::<Code>()?.hash(), clock::now(), Token::random());
    // A recovery code can be used again and again, and each use adds a device.
    edge.allowances.check(Allowance::Changes, address, now)?;
    edge.allowances.take(Allowance::Guesses(Guess::Code), address, now)?;
    match edge.storage.write(Write::Redeem(Redemption { hash, alias: token.player(), now })).await {
        Ok(_) => {
            edge.allowances.refund(Allowance::Guesses(Guess::Code), address);
            edge.allowances.charge(Allowance::Changes, address, now);
            Ok(token)
        }
        Err(StoreError::Conflict) => {
            edge.allowances.missed(Guess::Code, address);
            let message =
                "That code is mistyped, used, replaced or expired. Check it, or ask for a new one.";
            Err(Refusal::new(ErrorCode::BadCode, message))
        }
        Err(_) => Err(unavailable()),
    }
}

fn check_name(name: &str) -> Result<String, Refusal> {
    let refused = |message: String| Refusal::new(ErrorCode::BadName, message);
    let name = clean_name(name).map_err(|why| refused(format!("A name {why}.")))?;
    // Clients know an erased player by it.
    (name != ERASED_NAME).then_some(name).ok_or_else(|| refused("That name is reserved.".into()))
}
