//! Where codes and lots come from. A test can seed it, so that a whole server's run repeats.

use rand::distr::{Distribution, StandardUniform};

#[cfg(test)]
thread_local! {
    pub static SEEDED: std::cell::RefCell<Option<rand::rngs::StdRng>> = Default::default();
}

pub fn random<T>() -> T
where
    StandardUniform: Distribution<T>,
{
    #[cfg(test)]
    if let Some(value) = SEEDED.with_borrow_mut(|it| it.as_mut().map(rand::RngExt::random)) {
        return value;
    }
    rand::random()
}
