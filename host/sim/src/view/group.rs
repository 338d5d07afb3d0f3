//! Some bodies, with a tree over them that is built only if it is asked for.

use super::lazy::Lazy;
use super::presence::{Presence, proxy};
use emberkeep_spatial::{Bvh, Proxy};

/// Trying this many bodies is quicker than a search of the tree.
const FEW: usize = 8;
const LAYERS: usize = u32::BITS as usize;

#[derive(Default)]
pub struct Group {
    pub members: Vec<Presence>,
    /// The union of the members' layer bits.
    pub layers: u32,
    /// How many are on each of those, and the first few.
    pub(super) counts: [usize; LAYERS],
    first: [[u32; FEW]; LAYERS],
    tree: Lazy<(Bvh, Vec<Proxy>)>,
}

/// The numbers of the bits that are set.
#[inline]
fn bits(mut set: u32) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then_some(set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}

impl Group {
    /// Takes the members that `fill` puts in an empty list.
    pub(super) fn refill(&mut self, fill: impl FnOnce(&mut Vec<Presence>)) {
        self.members.clear();
        fill(&mut self.members);
        self.tree.outdate();
        (self.layers, self.counts) = Default::default();
        for (it, index) in self.members.iter().zip(0..) {
            self.layers |= it.layer_bits();
            for bit in bits(it.layer_bits()) {
                if let Some(place) = self.first[bit].get_mut(self.counts[bit]) {
                    *place = index;
                }
                self.counts[bit] += 1;
            }
        }
    }

    /// The tree, if any member is on a layer of `mask`.
    #[inline]
    pub fn tree(&self, mask: u32) -> Option<&Bvh> {
        let build = |(tree, proxies): &mut (Bvh, Vec<Proxy>)| {
            proxies.clear();
            proxies.extend(self.members.iter().map(|it| proxy(&it.body)));
            tree.rebuild(proxies);
        };
        (self.layers & mask != 0).then(|| &self.tree.get(build).0)
    }

    pub fn tree_mut(&mut self, mask: u32) -> Option<&mut Bvh> {
        self.tree(mask)?;
        self.tree.built_mut().map(|it| &mut it.0)
    }

    /// The members on the layers of `mask`, if they are few. A horde that looks for one hero
    /// thereby needs no tree.
    #[inline]
    pub fn few(&self, mask: u32) -> Option<impl Iterator<Item = &Presence>> {
        let layers = bits(self.layers & mask);
        let on_layer = move |bit: usize| {
            let all =
                self.first[bit][..self.counts[bit]].iter().map(|&it| &self.members[it as usize]);
            all.filter(move |it| (it.layer_bits() & mask).trailing_zeros() as usize == bit)
        };
        let count: usize = layers.clone().map(|bit| self.counts[bit]).sum();
        (count <= FEW).then(|| layers.flat_map(on_layer))
    }
}
