//! The call hierarchy.

use std::ops::Range;
use std::path::Path;

use gen_lsp_types::{
    CallHierarchyIncomingCall, CallHierarchyIncomingCallsParams, CallHierarchyItem, CallHierarchyOutgoingCall,
    CallHierarchyOutgoingCallsParams, CallHierarchyPrepareParams, Location, SymbolKind,
};

use crate::base::{OrderedMap, OrderedSet};
use crate::ide::{Call, FileView, FunctionItem};
use crate::lsp::Result;
use crate::lsp::search::ProgramSearch;
use crate::lsp::snapshot::Snapshot;

impl Snapshot {
    pub fn prepare_call_hierarchy(&self, params: CallHierarchyPrepareParams) -> Result<Option<[CallHierarchyItem; 1]>> {
        let Some((region, offset)) = self.region_at(&params.text_document_position_params)? else { return Ok(None) };
        let found = self.query_at(&region, offset, |view| view.function_item(offset))?;
        Ok(found.map(|function| [item(function, &mut self.locator())]))
    }

    pub fn incoming_calls(&self, params: CallHierarchyIncomingCallsParams) -> Result<Vec<CallHierarchyIncomingCall>> {
        let Some(callee) = self.query_item(&params.item, |view, offset| view.entity(offset))? else {
            return Ok(vec![]);
        };
        let (mut entity, mut calls) = (callee.clone(), Vec::new());
        ProgramSearch::new(self, &callee).visit_users(&callee, &[&callee.name], |_, model| {
            let occurs = !entity.occurrences(model).is_empty();
            calls.extend(if occurs { entity.incoming_calls(model) } else { Vec::new() });
            Ok(occurs)
        })?;
        let groups = self.group(calls, |call| &call.caller).into_iter();
        Ok(groups.map(|(from, from_ranges)| CallHierarchyIncomingCall { from, from_ranges }).collect())
    }

    pub fn outgoing_calls(&self, params: CallHierarchyOutgoingCallsParams) -> Result<Vec<CallHierarchyOutgoingCall>> {
        let calls = self.query_item(&params.item, |view, offset| Some(view.outgoing_calls(offset)))?;
        let groups = self.group(calls.unwrap_or_default(), |call| &call.callee).into_iter();
        Ok(groups.map(|(to, from_ranges)| CallHierarchyOutgoingCall { to, from_ranges }).collect())
    }

    /// Runs `query` at the name of `item`, whose file need not be open.
    fn query_item<T>(&self, item: &CallHierarchyItem, query: fn(&FileView, usize) -> Option<T>) -> Result<Option<T>> {
        let document = self.document_or_file(&item.uri)?;
        let Some((region, offset)) = self.region_in(&document, item.selection_range.start) else { return Ok(None) };
        Ok(query(&self.model(&region)?.view(&region.source), offset))
    }

    /// The distinct sites of `calls`, by the function that `key` picks.
    fn group(
        &self,
        calls: Vec<Call>,
        key: fn(&Call) -> &FunctionItem,
    ) -> Vec<(CallHierarchyItem, Vec<gen_lsp_types::Range>)> {
        let (mut groups, mut locate) = (OrderedMap::<_, (_, OrderedSet<_>)>::default(), self.locator());
        for call in calls.iter().filter(|call| call.site.path == call.caller.location.path) {
            groups.entry(&key(call).location).or_insert((key(call), OrderedSet::default())).1.insert(&call.site);
        }
        let group = |(function, sites): (&FunctionItem, OrderedSet<&crate::ide::PathRange>)| {
            let ranges = sites.iter().map(|site| locate(&site.path, &site.bytes).range).collect();
            (item(function.clone(), &mut locate), ranges)
        };
        groups.into_values().map(group).collect()
    }
}

fn item(function: FunctionItem, locate: &mut impl FnMut(&Path, &Range<usize>) -> Location) -> CallHierarchyItem {
    let FunctionItem { name, signature, location, extent } = function;
    let (Location { uri, range }, selection) =
        (locate(&location.path, &extent), locate(&location.path, &location.bytes));
    let (kind, detail) = (SymbolKind::Function, Some(signature));
    CallHierarchyItem { name, kind, detail, uri, range, selection_range: selection.range, tags: None, data: None }
}
