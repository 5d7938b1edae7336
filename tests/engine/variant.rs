//! Variant names.

use crate::support::{seeded, variant};
use ninefold::engine::{Engine, Shape, Variant, VariantError};
use proptest::prelude::*;

#[track_caller]
fn assert_spellings(canonical: &str, others: &[&str]) {
    assert_eq!(variant(canonical).to_string(), canonical);
    for other in others {
        assert_eq!(variant(other), variant(canonical), "{other:?}");
    }
}

#[track_caller]
fn assert_refuses(names: &[&str], cause: VariantError) {
    for name in names {
        assert_eq!(name.parse::<Variant>(), Err(cause), "{name:?}");
    }
}

#[test]
fn a_name_gives_its_shape() {
    assert_eq!(variant("ultimate").shape(), Shape::Ultimate { n: 3, k: 3 });
    assert_eq!(variant("ultimate4k3").shape(), Shape::Ultimate { n: 4, k: 3 });
    assert_eq!(variant("6x7k4").shape(), Shape::Grid { rows: 6, cols: 7, k: 4 });
    assert_eq!(variant("1x4096k9").shape(), Shape::Grid { rows: 1, cols: 4096, k: 9 });
    assert_eq!(Variant::default(), variant("ultimate"));
}

#[test]
fn the_word_is_canonical_where_there_is_one() {
    assert_spellings("ultimate", &["ultimate3", "ultimate3k3"]);
    assert_spellings("classic", &["3x3", "3x3k3", "03x03"]);
    assert_spellings("gomoku", &["15x15k5"]);
}

#[test]
fn a_k_that_equals_n_is_left_out() {
    assert_spellings("5x5", &["5x5k5"]);
    assert_spellings("ultimate4", &["ultimate4k4"]);
    assert_spellings("5x5k4", &[]);
    assert_spellings("3x4k3", &[]);
    assert_spellings("3x4k4", &[]);
}

#[test]
fn case_outer_spaces_and_the_times_sign_do_not_matter() {
    assert_spellings("6x7k4:exact", &["6X7K4:EXACT", " 6x7k4:exact\r\n", "6×7k4:exact"]);
    assert_spellings("ultimate", &["\tUltimate "]);
}

#[test]
fn options_are_sorted_and_named_once() {
    assert_spellings("gomoku:early:exact", &["gomoku:exact:early", "gomoku:exact:early:exact"]);
    assert_spellings("ultimate:count", &["ultimate3:count:count"]);
}

#[test]
fn options_that_change_nothing_are_dropped() {
    assert_spellings("classic:early", &["3x3:exact:early"]);
    assert_spellings("1x8k4", &["1x8k4:exact"]);
    assert_spellings("9x9k1", &["9x9k1:early:exact"]);
    assert_spellings("9x9k2:exact", &["9x9k2:early:exact"]);
    assert_spellings("4x4k3", &["4x4k3:early"]);
    assert_spellings("3x4k3:early", &[]);
    assert_spellings("4x4:early", &[]);
    assert_spellings("ultimate5k2", &["ultimate5k2:count"]);
}

#[test]
fn a_bad_name_is_refused_with_its_cause() {
    use VariantError::*;
    let unknown = ["", "chess", "3", "3x", "x3", "3x3k", "3x3x3", "-3x3", "+3x3", "٣x٣", ":early"];
    assert_refuses(&unknown, UnknownName);
    assert_refuses(&["ultimatek3", "gomokuk5", "classic3"], UnknownName);
    assert_refuses(&["classic:", "classic:fast", "classic::early"], UnknownOption);
    let sides = ["0x0", "0x3k1", "4097x4097", "1x99999999999999999999999k1"];
    assert_refuses(&sides, SideOutOfRange { max: 4096 });
    assert_refuses(&["ultimate1", "ultimate6", "ultimate3k1", "ultimate3k4"], UltimateOutOfRange);
    assert_refuses(&["3x4k0", "3x4k5", "4x3k99999999999999999999999"], KDoesNotFit { max: 4 });
    assert_refuses(&["6x7"], MissingK);
    assert_refuses(&["classic:count"], UltimateOnly);
    assert_refuses(&["ultimate:early", "ultimate:exact"], GridOnly);
}

#[test]
fn json_holds_the_canonical_name() {
    let read: Variant = serde_json::from_str(r#""15X15k5:exact""#).unwrap();
    assert_eq!(serde_json::to_string(&read).unwrap(), r#""gomoku:exact""#);
    let error = serde_json::from_str::<Variant>(r#""6x7""#).unwrap_err().to_string();
    assert!(error.contains(&VariantError::MissingK.to_string()), "{error}");
}

const NAMES: &str =
    "(ultimate[2-5](k2)?(:count)?|([1-9][0-9]?x[5-9]k[1-5]|[1-9]x9k9)(:early|:exact){0,2})";
const NEAR_NAMES: &str = "(ultimate|classic|[0-9]{1,2}|9{25}|[xk×İ :]|:early|\\PC){0,6}";

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_canonical_name_reads_back_and_can_be_played(name in NAMES) {
        let parsed = variant(&name);
        prop_assert_eq!(parsed.to_string().parse(), Ok(parsed));
        prop_assert!(Engine::new(parsed).play(0, 0).is_ok());
    }

    #[test]
    fn any_text_is_read_alike_with_spaces_round_it(text in NEAR_NAMES) {
        prop_assert_eq!(format!(" {text}\n").parse::<Variant>(), text.parse::<Variant>());
    }
}
