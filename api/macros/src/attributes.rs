//! Reads the attributes on a type, field or variant.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Attribute, Expr, ExprLit, Ident, Lit, LitStr, Meta, Result};

/// What the doc comment and `#[state(…)]`, `#[tuning(…)]` or `#[event(…)]` say.
#[derive(Default)]
pub struct Options {
    doc: String,
    renamed_from: Vec<LitStr>,
    pub name: Option<LitStr>,
    pub default: Option<Expr>,
    pub min: Option<Expr>,
    pub max: Option<Expr>,
    /// For the API's own components: who may write them, and what is refused.
    pub access: Option<Ident>,
    pub check: Option<Expr>,
}

impl Options {
    /// Reads `#[helper(…)]`, in which only the keys `allowed` may stand.
    pub fn read(attributes: &[Attribute], helper: &str, allowed: &[&str]) -> Result<Self> {
        let mut options = Self::default();
        for attribute in attributes {
            if let Meta::NameValue(pair) = &attribute.meta
                && pair.path.is_ident("doc")
                && let Expr::Lit(ExprLit { lit: Lit::Str(line), .. }) = &pair.value
            {
                options.doc.push_str(&line.value());
            }
            if !attribute.path().is_ident(helper) {
                continue;
            }
            attribute.parse_nested_meta(|meta| {
                match allowed.iter().copied().find(|key| meta.path.is_ident(key)) {
                    Some("renamed_from") => options.renamed_from.push(meta.value()?.parse()?),
                    Some("name") => options.name = Some(meta.value()?.parse()?),
                    Some("default") => options.default = Some(meta.value()?.parse()?),
                    Some("min") => options.min = Some(meta.value()?.parse()?),
                    Some("max") => options.max = Some(meta.value()?.parse()?),
                    Some("__access") => options.access = Some(meta.value()?.parse()?),
                    Some("__check") => options.check = Some(meta.value()?.parse()?),
                    _ => {
                        let public = allowed.iter().filter(|key| !key.starts_with('_'));
                        let keys: Vec<_> = public.map(|key| format!("`{key} = …`")).collect();
                        return Err(meta.error(format!("expected {}", keys.join(" or "))));
                    }
                }
                Ok(())
            })?;
        }
        Ok(options)
    }

    /// The expression for the `Label` of a field or variant.
    pub fn label(&self, name: &str) -> TokenStream {
        let (doc, renamed_from) = (self.doc.trim(), &self.renamed_from);
        quote!(::emberkeep_api::__private::label(#name, &[#(#renamed_from),*], #doc))
    }
}
