//! The engine's two navigation servers, which have the same methods but share no trait.

use glam::{Affine3A, Vec3};
use godot::classes::navigation_server_3d::ProcessInfo;
use godot::classes::{NavigationServer2D, NavigationServer3D};
use godot::prelude::*;
use wits_core::nav::mesh::{Costs, Joining, MeshLink};

use crate::scene::{Dim2, Dim3, Dimension};

pub(super) enum Server {
    In2D(Gd<NavigationServer2D>),
    In3D(Gd<NavigationServer3D>),
}

macro_rules! ask {
    ($server:expr, $method:ident($rid:expr)) => {
        match $server {
            Server::In2D(server) => server.$method($rid),
            Server::In3D(server) => server.$method($rid),
        }
    };
}

/// What the server tells of a region. Its polygons are not among that.
pub(super) struct RegionSettings {
    pub owner: Option<InstanceId>,
    pub transform: Affine3A,
    pub layers: u32,
    pub costs: Costs,
    pub joins_near_edges: bool,
}

impl Server {
    pub fn of<D: Dimension>() -> Self {
        match D::IS_3D {
            true => Self::In3D(NavigationServer3D::singleton()),
            false => Self::In2D(NavigationServer2D::singleton()),
        }
    }

    pub fn object(&self) -> Gd<Object> {
        match self {
            Self::In2D(server) => server.clone().upcast(),
            Self::In3D(server) => server.clone().upcast(),
        }
    }

    /// Calls a method that older engines lack.
    fn ask_if_able(&self, method: &str, argument: Variant) -> Option<Variant> {
        let mut server = self.object();
        (server.has_method(method)).then(|| server.call(method, &[argument]))
    }

    pub fn iteration(&self, map: Rid) -> u32 {
        ask!(self, map_get_iteration_id(map))
    }

    /// The regions of all maps. It changes some ticks before a map's iteration does.
    pub fn region_count(&self) -> i32 {
        let own = match self {
            Self::In2D(_) => self.ask_if_able("get_process_info", 1.to_variant()),
            Self::In3D(_) => None,
        };
        // Before Godot 4.5, the 3D server also holds the regions of the 2D one.
        let in_3d = || NavigationServer3D::singleton().get_process_info(ProcessInfo::REGION_COUNT);
        own.map_or_else(in_3d, |count| count.to())
    }

    pub fn regions(&self, map: Rid) -> Vec<Rid> {
        ask!(self, map_get_regions(map)).iter_shared().collect()
    }

    pub fn joins_near_edges(&self, map: Rid) -> bool {
        ask!(self, map_get_use_edge_connections(map))
    }

    pub fn joining(&self, map: Rid) -> Joining {
        let width = ask!(self, map_get_cell_size(map));
        let height = match self {
            Self::In2D(_) => width,
            Self::In3D(server) => server.map_get_cell_height(map),
        };
        let scale = self.ask_if_able("map_get_merge_rasterizer_cell_scale", map.to_variant());
        Joining {
            cell: Vec3::new(width, height, width) * scale.map_or(1.0, |scale| scale.to::<f32>()),
            edge_margin: ask!(self, map_get_edge_connection_margin(map)),
            link_radius: ask!(self, map_get_link_connection_radius(map)),
        }
    }

    /// `None` for one that is disabled.
    pub fn region(&self, region: Rid) -> Option<RegionSettings> {
        ask!(self, region_get_enabled(region)).then(|| RegionSettings {
            owner: InstanceId::try_from_i64(ask!(self, region_get_owner_id(region)).cast_signed()),
            transform: match self {
                Self::In2D(server) => from_2d(server.region_get_transform(region)),
                Self::In3D(server) => from_3d(server.region_get_transform(region)),
            },
            layers: ask!(self, region_get_navigation_layers(region)),
            costs: Costs::new(
                ask!(self, region_get_travel_cost(region)),
                ask!(self, region_get_enter_cost(region)),
            ),
            joins_near_edges: ask!(self, region_get_use_edge_connections(region)),
        })
    }

    /// The size of the box around the polygons that the server has built for a region, if any.
    pub fn built_size(&self, region: Rid) -> Option<Vec3> {
        let bounds = self.ask_if_able("region_get_bounds", region.to_variant())?;
        let size = match self {
            Self::In2D(_) => Dim2::to_core(bounds.try_to::<Rect2>().ok()?.size),
            Self::In3D(_) => Dim3::to_core(bounds.try_to::<Aabb>().ok()?.size),
        };
        (size != Vec3::ZERO).then_some(size)
    }

    /// The links that are enabled. The id of one is that of its node, or 0 if it has none.
    pub fn links(&self, map: Rid) -> Vec<MeshLink> {
        let read = |link: Rid| {
            let [from, to] = match self {
                Self::In2D(it) => [
                    it.link_get_start_position(link),
                    it.link_get_end_position(link),
                ]
                .map(Dim2::to_core),
                Self::In3D(it) => [
                    it.link_get_start_position(link),
                    it.link_get_end_position(link),
                ]
                .map(Dim3::to_core),
            };
            MeshLink {
                from,
                to,
                is_two_way: ask!(self, link_is_bidirectional(link)),
                layers: ask!(self, link_get_navigation_layers(link)),
                costs: Costs::new(
                    ask!(self, link_get_travel_cost(link)),
                    ask!(self, link_get_enter_cost(link)),
                ),
                id: ask!(self, link_get_owner_id(link)).cast_signed(),
            }
        };
        let links = ask!(self, map_get_links(map));
        let enabled = (links.iter_shared()).filter(|link| ask!(self, link_get_enabled(*link)));
        enabled.map(read).collect()
    }
}

fn from_2d(Transform2D { a, b, origin }: Transform2D) -> Affine3A {
    let [x, z, origin] = [a, b, origin].map(|vector| Dim2::to_core(vector).into());
    Affine3A::from_cols(x, Vec3::Y.into(), z, origin)
}

pub(super) fn from_3d(Transform3D { basis, origin }: Transform3D) -> Affine3A {
    let columns = [basis.col_a(), basis.col_b(), basis.col_c(), origin];
    let [x, y, z, origin] = columns.map(|vector| Dim3::to_core(vector).into());
    Affine3A::from_cols(x, y, z, origin)
}
