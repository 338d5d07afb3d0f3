//! How Rust's own types pack.

use super::State;
use emberkeep_abi::schema::Schema;
use glam::Vec2;

macro_rules! number_state {
    ($($number:ty => $schema:expr),* $(,)?) => {$(
        impl State for $number {
            const SIZE: usize = size_of::<$number>();
            #[inline]
            fn read(bytes: &[u8]) -> Self {
                Self::from_le_bytes(*bytes.first_chunk().expect("a whole record"))
            }
            #[inline]
            fn write(&self, bytes: &mut [u8]) {
                *bytes.first_chunk_mut().expect("a whole record") = self.to_le_bytes();
            }
            #[inline]
            fn initial() -> Self {
                Self::default()
            }
            fn schema() -> Schema {
                $schema
            }
        }
    )*};
}

macro_rules! integer_state {
    ($($integer:ty),*) => {
        number_state!($($integer => Schema::Integer {
            signed: <$integer>::MIN != 0,
            bytes: size_of::<$integer>() as u8,
        }),*);
    };
}

number_state!(f32 => Schema::F32, f64 => Schema::F64);
integer_state!(u8, u16, u32, u64, i8, i16, i32, i64);

impl State for () {
    const SIZE: usize = 0;
    fn read(_: &[u8]) -> Self {}
    fn write(&self, _: &mut [u8]) {}
    fn initial() -> Self {}
    fn schema() -> Schema {
        Schema::Struct { fields: Vec::new(), default: Vec::new() }
    }
}

impl State for bool {
    const SIZE: usize = 1;
    #[inline]
    fn read(bytes: &[u8]) -> Self {
        bytes[0] != 0
    }
    #[inline]
    fn write(&self, bytes: &mut [u8]) {
        bytes[0] = u8::from(*self);
    }
    #[inline]
    fn initial() -> Self {
        false
    }
    fn schema() -> Schema {
        Schema::Bool
    }
}

impl State for Vec2 {
    const SIZE: usize = 8;
    #[inline]
    fn read(bytes: &[u8]) -> Self {
        Self::new(f32::read(bytes), f32::read(&bytes[4..]))
    }
    #[inline]
    fn write(&self, bytes: &mut [u8]) {
        self.x.write(bytes);
        self.y.write(&mut bytes[4..]);
    }
    #[inline]
    fn initial() -> Self {
        Self::ZERO
    }
    fn schema() -> Schema {
        Schema::Vec2
    }
}

impl<T: State> State for Option<T> {
    const SIZE: usize = 1 + T::SIZE;
    #[inline]
    fn read(bytes: &[u8]) -> Self {
        if bytes[0] == 0 { None } else { Some(T::read(&bytes[1..])) }
    }
    #[inline]
    fn write(&self, bytes: &mut [u8]) {
        bytes[0] = u8::from(self.is_some());
        match self {
            Some(value) => value.write(&mut bytes[1..]),
            None => bytes[1..Self::SIZE].fill(0),
        }
    }
    #[inline]
    fn initial() -> Self {
        None
    }
    fn schema() -> Schema {
        Schema::Option(Box::new(T::schema()))
    }
}

impl<T: State, const N: usize> State for [T; N] {
    const SIZE: usize = N * T::SIZE;
    #[inline]
    fn read(bytes: &[u8]) -> Self {
        std::array::from_fn(|index| T::read(&bytes[index * T::SIZE..]))
    }
    #[inline]
    fn write(&self, bytes: &mut [u8]) {
        for (index, item) in self.iter().enumerate() {
            item.write(&mut bytes[index * T::SIZE..]);
        }
    }
    #[inline]
    fn initial() -> Self {
        std::array::from_fn(|_| T::initial())
    }
    fn schema() -> Schema {
        Schema::Array(Box::new(T::schema()), N as u32)
    }
}
