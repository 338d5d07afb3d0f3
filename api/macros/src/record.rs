//! Generates the code that packs a type into a record, and describes it.

use crate::advice;
use crate::attributes::Options;
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Data, DataEnum, DeriveInput, Error, Expr, Fields, Member, Result, Type};

#[derive(Clone, Copy, PartialEq)]
pub enum Derive {
    State,
    Tuning,
    Event,
}

impl Derive {
    fn helper(self) -> &'static str {
        match self {
            Self::State => "state",
            Self::Tuning => "tuning",
            Self::Event => "event",
        }
    }
}

pub fn derive(input: &DeriveInput, derive: Derive) -> TokenStream {
    expand(input, derive).unwrap_or_else(|error| {
        // With a stand-in, each use of the type does not add an error of its own.
        let stand_in = (input.generics.params.is_empty())
            .then(|| implement(input, derive, Options::default(), stand_in(), quote!()));
        let error = error.into_compile_error();
        quote!(#error #stand_in)
    })
}

fn stand_in() -> TokenStream {
    quote! {
        const SIZE: usize = 0;
        fn read(_: &[u8]) -> Self { ::core::unreachable!() }
        fn write(&self, _: &mut [u8]) {}
        fn initial() -> Self { ::core::unreachable!() }
        fn schema() -> __api::Schema { ::core::unreachable!() }
    }
}

fn expand(input: &DeriveInput, derive: Derive) -> Result<TokenStream> {
    if let Data::Struct(data) = &input.data {
        let mistakes = data.fields.iter().filter_map(|field| advice::on_type(&field.ty));
        let all = mistakes.reduce(|mut all, next| {
            all.combine(next);
            all
        });
        all.map_or(Ok(()), Err)?;
    }
    if !input.generics.params.is_empty() {
        let message =
            "the host keeps one layout for each name: write a type for each use, not a generic one";
        return Err(Error::new_spanned(&input.generics, message));
    }
    let options = Options::read(&input.attrs, derive.helper(), &["name", "__access", "__check"])?;
    let (packing, extras) = match &input.data {
        Data::Struct(data) => (pack_struct(input, &data.fields, derive)?, quote!()),
        Data::Enum(data) if derive == Derive::State => (pack_enum(data)?, enum_traits(input)),
        _ => {
            let message = "this must be a struct: give an enum `#[derive(State, Default)]`, and make it a field of one";
            return Err(Error::new_spanned(&input.ident, message));
        }
    };
    Ok(implement(input, derive, options, packing, extras))
}

fn implement(
    input: &DeriveInput,
    derive: Derive,
    options: Options,
    packing: TokenStream,
    extras: TokenStream,
) -> TokenStream {
    let ident = &input.ident;
    let name = options.name.map_or_else(|| ident.unraw().to_string(), |name| name.value());
    let access = options.access.map(|access| quote!(const ACCESS: Access = Access::#access;));
    let check = options
        .check
        .map(|check| quote!(#[inline] fn mistake(&self) -> Option<&'static str> { #check(self) }));
    let role = match derive {
        Derive::State => quote!(impl ::emberkeep_api::Component for #ident { #access #check }),
        Derive::Tuning => quote!(impl ::emberkeep_api::Tuning for #ident {}),
        Derive::Event => quote!(impl ::emberkeep_api::Event for #ident {}),
    };
    quote! {
        const _: () = {
            use ::emberkeep_api::__private::{self as __api, Access};
            impl ::emberkeep_api::State for #ident { #packing }
            impl __api::Named for #ident {
                const NAME: &'static str = #name;
                const KEY: u64 = __api::hash(concat!(module_path!(), "::", stringify!(#ident)));
            }
            #role
            #extras
        };
    }
}

fn pack_struct(input: &DeriveInput, fields: &Fields, derive: Derive) -> Result<TokenStream> {
    let allowed: &[_] =
        if derive == Derive::Tuning { &["default", "min", "max"] } else { &["renamed_from"] };
    let mut offset = quote!(0);
    let (mut reads, mut writes, mut initials, mut schemas) = (vec![], vec![], vec![], vec![]);
    for (field, member) in fields.iter().zip(fields.members()) {
        let options = Options::read(&field.attrs, derive.helper(), allowed)?;
        let ty = &field.ty;
        let state = quote_spanned!(ty.span()=> <#ty as ::emberkeep_api::State>);
        reads.push(quote!(#member: #state::read(&bytes[const { #offset }..])));
        writes.push(quote!(#state::write(&self.#member, &mut bytes[const { #offset }..]);));
        offset = quote!(#offset + #state::SIZE);
        initials.push(match &options.default {
            Some(value) => quote!(#member: #value),
            None => quote!(#member: #state::initial()),
        });
        let label = options.label(&match &member {
            Member::Named(name) => name.unraw().to_string(),
            Member::Unnamed(position) => position.index.to_string(),
        });
        let required = derive == Derive::Tuning && options.default.is_none() && !is_option(ty);
        let (min, max) = (bound(options.min.as_ref()), bound(options.max.as_ref()));
        schemas.push(quote! {
            __api::Field { label: #label, schema: #state::schema(), required: #required, min: #min, max: #max }
        });
    }
    let initial = match derive {
        Derive::State => quote_spanned!(input.ident.span()=> ::core::default::Default::default()),
        Derive::Tuning | Derive::Event => quote!(Self { #(#initials),* }),
    };
    Ok(quote! {
        const SIZE: usize = #offset;
        #[inline]
        fn read(bytes: &[u8]) -> Self {
            let bytes = &bytes[..<Self as ::emberkeep_api::State>::SIZE];
            Self { #(#reads),* }
        }
        #[inline]
        fn write(&self, bytes: &mut [u8]) {
            let bytes = &mut bytes[..<Self as ::emberkeep_api::State>::SIZE];
            #(#writes)*
        }
        #[inline]
        fn initial() -> Self { #initial }
        fn schema() -> __api::Schema { __api::struct_schema::<Self>(&[#(#schemas),*]) }
    })
}

fn bound(limit: Option<&Expr>) -> TokenStream {
    limit.map_or_else(|| quote!(None), |limit| quote!(Some(f64::from(#limit))))
}

fn is_option(ty: &Type) -> bool {
    matches!(ty, Type::Path(ty) if ty.path.segments.last().is_some_and(|last| last.ident == "Option"))
}

fn pack_enum(data: &DataEnum) -> Result<TokenStream> {
    let mut labels = Vec::new();
    for variant in &data.variants {
        if !variant.fields.is_empty() {
            let message = "a variant cannot hold data here: keep it in a field beside the enum";
            return Err(Error::new_spanned(&variant.fields, message));
        }
        if labels.len() > usize::from(u8::MAX) {
            return Err(Error::new_spanned(variant, "an enum can have 256 variants at most"));
        }
        let options = Options::read(&variant.attrs, "state", &["renamed_from"])?;
        labels.push(options.label(&variant.ident.unraw().to_string()));
    }
    let names: Vec<_> = data.variants.iter().map(|variant| &variant.ident).collect();
    let indices: Vec<_> = (0..=u8::MAX).take(names.len()).collect();
    Ok(quote! {
        const SIZE: usize = 1;
        #[inline]
        fn read(bytes: &[u8]) -> Self {
            match bytes[0] { #(#indices => Self::#names,)* _ => ::core::default::Default::default() }
        }
        #[inline]
        fn write(&self, bytes: &mut [u8]) { bytes[0] = match self { #(Self::#names => #indices),* }; }
        #[inline]
        fn initial() -> Self { ::core::default::Default::default() }
        fn schema() -> __api::Schema { __api::enum_schema::<Self>(&[#(#labels),*]) }
    })
}

/// A mood is for comparing, so `mood == Mood::Charging` works without four more derives.
fn enum_traits(input: &DeriveInput) -> TokenStream {
    let ident = &input.ident;
    quote! {
        impl Copy for #ident {}
        impl Clone for #ident {
            #[inline]
            fn clone(&self) -> Self { *self }
        }
        impl Eq for #ident {}
        impl PartialEq for #ident {
            #[inline]
            fn eq(&self, other: &Self) -> bool {
                ::core::mem::discriminant(self) == ::core::mem::discriminant(other)
            }
        }
    }
}
