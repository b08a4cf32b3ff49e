//! Finds which item of a new list is which of an old one.

pub enum Pair<'a, T> {
    Added(&'a T),
    Removed(&'a T),
    Kept(&'a T, &'a T),
}

impl<'a, T> Pair<'a, T> {
    pub fn latest(&self) -> &'a T {
        let (Self::Added(item) | Self::Removed(item) | Self::Kept(_, item)) = *self;
        item
    }
}

/// Items are paired by name, and those that remain by place, which finds a rename. What was removed comes first, and
/// the rest has the new list's order.
pub fn paired<'a, T>(
    old: &'a [T],
    new: &'a [T],
    name: impl Fn(&T) -> Option<&str>,
    is_same_place: impl Fn(&T, &T) -> bool,
) -> Vec<Pair<'a, T>> {
    let is_same_name = |a: &T, b: &T| name(a).is_some() && name(a) == name(b);
    // Several items may have one name, or one place.
    let is_same_in_both = |a: &T, b: &T| name(a) == name(b) && is_same_place(a, b);
    let tests = [&is_same_in_both as &dyn Fn(&T, &T) -> bool, &is_same_name, &is_same_place];
    let mut unpaired: Vec<_> = old.iter().collect();
    let mut pairs: Vec<_> = new.iter().map(Pair::Added).collect();
    for is_same in tests {
        for pair in &mut pairs {
            if let Pair::Added(item) = *pair
                && let Some(position) = unpaired.iter().position(|earlier| is_same(earlier, item))
            {
                *pair = Pair::Kept(unpaired.remove(position), item);
            }
        }
    }
    unpaired.into_iter().map(Pair::Removed).chain(pairs).collect()
}
