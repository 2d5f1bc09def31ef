//! Constructs that the chosen release of LLVM does not read.

use std::fmt::Display;

use irls_edit::transform::upgrade;
use irls_ir::Module;
use irls_syntax::{Feature, Release, Releases, Span};

use crate::{
    Fix, Safety,
    context::{Cx, Location, Report},
};

codes! {
    /// The text is valid in some release of LLVM, but not in the one that it is judged as.
    ///
    /// The IR's text changes with every release, and LLVM's own message is usually just "expected type". irls judges a file as
    /// the release given by `--llvm`, or by `llvm` in `irls.toml` or the editor's settings. Without one it takes the newest that
    /// it knows, and also accepts what the clang or flang named in `!llvm.ident` read.
    ///
    /// ```llvm
    /// @mode = constant i32 or (i32 16, i32 4)
    /// ```
    ///
    /// Choose the release that will read the file, or rewrite the construct:
    ///
    /// ```llvm
    /// @mode = constant i32 20
    /// ```
    ///
    /// A safe fix folds a removed constant expression, or turns it into instructions. `irls transform upgrade` rewrites all the
    /// old syntax in a file.
    WRONG_RELEASE: Error "wrong-release";
}

/// Reports `what`, a noun phrase in the singular, unless a release that reads it is accepted.
pub(crate) fn require<'a>(cx: Cx<'a>, at: impl Location, what: impl Display, releases: Releases) -> Option<Report<'a>> {
    if cx.checker.accepts(releases) {
        return None;
    }
    let judged = cx.checker.options.release();
    let (fault, choice) = match judged < releases.first {
        true => (format!("needs LLVM {}", releases.first), releases.first),
        false => (format!("was removed in LLVM {}", releases.last.0 + 1), releases.last),
    };
    Some(cx.report(
        WRONG_RELEASE,
        at,
        format!("{what} {fault}, and this file is judged as LLVM {judged} (choose with `--llvm {choice}`)"),
    ))
}

/// The same for a construct that the parser found.
pub(crate) fn syntax(cx: Cx<'_>, span: Span, feature: Feature) {
    let (report, place) = (require(cx, span, feature, feature.releases()), cx.scope.place(span));
    if let (Some(report), Feature::ConstExpr(_)) = (report, feature) {
        let in_body = cx.module.header(place.chunk).is_some_and(|header| header.span.end <= span.start);
        report.fix(if in_body {
            let title = "Rewrite this function's removed constant expressions";
            let fix = Fix::new(title, Safety::Safe, move |source| upgrade::expand_expressions(source, place.chunk));
            fix.shared(cx.scope.place(Span::default()))
        } else {
            Fix::new("Fold the expression", Safety::Safe, move |source| upgrade::fold_expression(source, place))
        });
    }
}

/// The release of the clang or flang that the module names, if it is older than the newest.
pub(crate) fn producer(module: &Module) -> Option<Release> {
    let version = |ident: &[u8]| {
        let ident = str::from_utf8(ident).ok()?;
        let (_, rest) = ["clang version ", "flang version ", "flang-new version "]
            .iter()
            .find_map(|tool| ident.split_once(tool))?;
        rest.split('.').next()?.parse().ok().map(Release)
    };
    let idents = module.named_elements("llvm.ident").filter_map(|element| element.node()?.element(0)?.string());
    idents
        .filter_map(|ident| version(&ident))
        .min()
        .filter(|&release| release < Release::NEWEST)
        .map(|release| release.max(Release::OLDEST))
}
