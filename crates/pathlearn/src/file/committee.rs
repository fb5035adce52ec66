//! The default model's committee in a model file.

use lift::{Committee, Forests, Network};
use pathlearn_runtime::committee::{Forest, Link, Node};
use serde::{Deserialize, Serialize};

use super::archive::Archive;
use crate::Error;

/// The JSON value `committee`. A model whose readout stands alone has none.
#[derive(Serialize, Deserialize)]
struct Stored {
    network: Option<StoredNetwork>,
    trees: Option<StoredTrees>,
}

#[derive(Serialize, Deserialize)]
struct StoredNetwork {
    channels: Vec<u32>,
    stretches: usize,
}

#[derive(Serialize, Deserialize)]
struct StoredTrees {
    channels: Vec<u32>,
    views: usize,
    levels: usize,
    forests: Vec<StoredForest>,
}

#[derive(Serialize, Deserialize)]
struct StoredForest {
    first_output: u32,
    outputs: u32,
    trees: u32,
    weight: f32,
}

pub(super) fn put(archive: &mut Archive<'_>, committee: &Committee) {
    if *committee == Committee::default() {
        return;
    }
    let Committee { mixing, network, forests, links } = committee;
    archive.put("committee.mixing", mixing);
    archive.put("committee.link_knots", &Vec::from_iter(links.iter().flat_map(|link| link.knots)));
    archive.put("committee.link_shifts", &Vec::from_iter(links.iter().flat_map(|link| link.shifts)));
    let network = network.as_ref().map(|network| put_network(archive, network));
    let trees = forests.as_ref().map(|forests| put_trees(archive, forests));
    archive.put_value("committee", Stored { network, trees });
}

pub(super) fn get(archive: &Archive<'_>) -> Result<Committee, Error> {
    let Some(Stored { network, trees }) = archive.value("committee")? else { return Ok(Committee::default()) };
    let (knots, shifts) = (archive.get("committee.link_knots")?, archive.get("committee.link_shifts")?);
    Error::check_count("shifts of links", knots.len(), shifts.len())?;
    let links = knots.as_chunks().0.iter().zip(shifts.as_chunks().0).map(|(&knots, &shifts)| Link { knots, shifts });
    Ok(Committee {
        mixing: archive.get("committee.mixing")?,
        network: network.map(|stored| get_network(archive, stored)).transpose()?,
        forests: trees.map(|stored| get_trees(archive, stored)).transpose()?,
        links: links.collect(),
    })
}

fn put_network(archive: &mut Archive<'_>, network: &Network) -> StoredNetwork {
    let Network { channels, stretches, centres, direct, offsets, limits, weights, biases, outputs } = network;
    archive.put("committee.centres", centres);
    archive.put("committee.direct", direct);
    archive.put("committee.offsets", offsets);
    archive.put("committee.limits", limits.as_flattened());
    archive.put("committee.unit_weights", weights);
    archive.put("committee.unit_biases", biases);
    archive.put("committee.unit_outputs", outputs);
    StoredNetwork { channels: channels.clone(), stretches: *stretches }
}

fn get_network(archive: &Archive<'_>, StoredNetwork { channels, stretches }: StoredNetwork) -> Result<Network, Error> {
    Ok(Network {
        channels,
        stretches,
        centres: archive.get("committee.centres")?,
        direct: archive.get("committee.direct")?,
        offsets: archive.get("committee.offsets")?,
        limits: archive.get::<f32>("committee.limits")?.as_chunks().0.to_vec(),
        weights: archive.get("committee.unit_weights")?,
        biases: archive.get("committee.unit_biases")?,
        outputs: archive.get("committee.unit_outputs")?,
    })
}

fn put_trees(
    archive: &mut Archive<'_>,
    Forests { channels, views, levels, forests, roots, nodes }: &Forests,
) -> StoredTrees {
    archive.put("trees.roots", roots);
    archive.put("trees.values", &Vec::from_iter(nodes.iter().map(|node| node.value)));
    archive.put("trees.indices", &Vec::from_iter(nodes.iter().map(|node| node.index)));
    archive.put("trees.children", &Vec::from_iter(nodes.iter().map(|node| node.child)));
    let stored =
        |&Forest { first_output, outputs, trees, weight }| StoredForest { first_output, outputs, trees, weight };
    StoredTrees {
        channels: channels.clone(),
        views: *views,
        levels: *levels,
        forests: forests.iter().map(stored).collect(),
    }
}

fn get_trees(
    archive: &Archive<'_>,
    StoredTrees { channels, views, levels, forests }: StoredTrees,
) -> Result<Forests, Error> {
    let forest =
        |StoredForest { first_output, outputs, trees, weight }| Forest { first_output, outputs, trees, weight };
    let places = archive.get("trees.indices")?.into_iter().zip(archive.get("trees.children")?);
    let nodes = places.zip(archive.get("trees.values")?).map(|((index, child), value)| Node { value, index, child });
    let forests = forests.into_iter().map(forest).collect();
    Ok(Forests { channels, views, levels, forests, roots: archive.get("trees.roots")?, nodes: nodes.collect() })
}
