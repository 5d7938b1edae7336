// The shapes of the messages in docs/protocol.md. Only the type checker reads this file.

/**
 * @typedef {"x" | "o"} Mark
 * @typedef {[number, number]} At
 * @typedef {"undo" | "draw" | "rematch"} Proposal
 * @typedef {{kind: "ultimate", n: number, k: number} | {kind: "grid", rows: number, cols: number, k: number}} Shape
 * @typedef {{initial_ms: number, increment_ms: number}} Clock
 * @typedef {{variant: string, clock?: Clock | null, rated?: boolean}} Terms
 * @typedef {{id: string, name: string}} Identity
 * @typedef {Identity & {online: boolean, bot?: boolean, computer?: number, rating?: number, provisional?: boolean}} Seat
 * @typedef {{before: number, after: number, provisional: boolean}} RatingChange
 * @typedef {{what: Proposal, by: Mark, plies?: number}} Offer
 * @typedef {Record<Mark, number | null>} Claims
 */

/**
 * @typedef {object} Times
 * @property {Record<Mark, number>} [time_ms]
 * @property {Mark} [running]
 * @property {number} [starts_in_ms]
 * @property {number} [abort_in_ms]
 * @property {Claims} [claim_in_ms]
 */

/**
 * @typedef {object} RoomFields
 * @property {"room"} type
 * @property {string} room
 * @property {Shape} shape
 * @property {"waiting" | "playing" | "over"} status
 * @property {Mark | null} you
 * @property {Record<Mark, Seat | null>} players
 * @property {number} rev
 * @property {At[]} moves
 * @property {Mark | null} turn
 * @property {number | null} [next_board]
 * @property {string | null} [boards]
 * @property {Offer[]} offers
 * @property {number} spectators
 * @property {Mark | "draw" | "aborted"} [result]
 * @property {string} [reason]
 * @property {At[] | number[]} [line]
 * @property {string} [next]
 * @property {Record<Mark, RatingChange>} [ratings]
 */

/**
 * @typedef {RoomFields & Terms & Times} Room
 * @typedef {{room: string, variant: string, you: Mark, status: string}} OwnRoom
 * @typedef {{player: Identity, token: string}} Login
 * @typedef {{type: "welcome", url: string | null, rooms: OwnRoom[]} & Login} Welcome
 * @typedef {{type: "renamed", player: Identity}} Renamed
 * @typedef {{type: "transfer", code: string, expires_in_ms: number}} Transfer
 * @typedef {{room: string, variant: string, players: Record<Mark, Seat>, spectators: number}} ListedRoom
 * @typedef {{type: "lobby", online: number, seeks: (Terms & {count: number})[], rooms: ListedRoom[]}} Listing
 * @typedef {{type: "error", code: string, message: string, id?: number, room?: string}} Refusal
 * @typedef {{type: "moved", mark: Mark, at: At, offers?: Offer[]} & Times & Pick<Room, "room" | "rev" | "turn" | "next_board" | "boards">} Moved
 * @typedef {{type: "ended"} & Pick<Room, "room" | "time_ms" | "result" | "reason" | "line" | "ratings">} Ended
 * @typedef {{type: "offered" | "declined", room: string} & Offer} OfferNews
 * @typedef {{type: "rematch", room: string, next: string}} Rematch
 * @typedef {{type: "presence", room: string, online: Record<Mark, boolean>, claim_in_ms?: Claims, spectators: number}} Presence
 * @typedef {{type: "chat", room: string, from: Identity, text: string}} Chat
 * @typedef {Moved | Ended | OfferNews | Rematch | Presence | Chat} RoomNews
 * @typedef {{type: "seeking"} & Terms | {type: "cancelled", reason?: string} | {type: "ok", id: number} | {type: "pong"}} Reply
 * @typedef {Welcome | Renamed | Transfer | Room | RoomNews | Listing | Reply | Refusal} Message
 * @typedef {{type: string} & Record<string, unknown>} Request
 */

/**
 * @typedef {{variant: string, rating: number, provisional: boolean, games: number, bot: boolean}} Standing
 * @typedef {{side: Mark, players: Record<Mark, Seat>, reason: string, plies: number, ended_ms: number, unlisted: boolean} & Terms & Pick<Room, "room" | "result" | "ratings">} PastGame
 * @typedef {Identity & {ratings: Standing[], games: PastGame[], next: string | null}} PlayerPage
 * @typedef {{room: string, ended_ms: number, rating: number, provisional: boolean}} RatingPoint
 * @typedef {Identity & {rating: number, games: number}} Leader
 * @typedef {{people: Leader[], bots: Leader[]}} Leaderboard
 * @typedef {{done: number, total: number}} Progress
 * @typedef {{chances: number, proven?: Mark | "draw", best?: At}} ReviewedPosition
 * @typedef {{mark: Mark, at: At, fault?: "mistake" | "blunder", better?: At}} ReviewedMove
 * @typedef {{positions: ReviewedPosition[], moves: ReviewedMove[], decided?: {ply: number, winner: Mark}}} Review
 */

export {};
