"""Who must be able to reach what."""

from importlib import import_module

from teahouse.platform.auth.tokens import PLAYER
from teahouse.platform.rpc.terms import terms_of
from tests.deploy.manifests import selects
from tests.deploy.tools import ROOT


def public_services():
    protos = sorted((ROOT / "protos/teahouse/v1").glob("*.proto"))
    files = [import_module(f"teahouse.v1.{proto.stem}_pb2").DESCRIPTOR for proto in protos]
    return [service for file in files for service in file.services_by_name.values()]


def public_methods():
    """By path."""
    return {f"/{s.full_name}/{m.name}": m for s in public_services() for m in s.methods}


def is_for_players(method):
    scopes = terms_of(method).scopes
    return not scopes or PLAYER in scopes


def is_allowed(policies, source, target, port):
    """By the NetworkPolicy rules. Each end is a namespace and a pod's labels."""
    may_send = _lets(policies, source, "Egress", "to", target, port)
    return may_send and _lets(policies, target, "Ingress", "from", source, port)


def _lets(policies, pod, direction, peers, other, port):
    namespace, labels = pod
    applying = [
        policy["spec"]
        for policy in policies
        if policy["metadata"]["namespace"] == namespace
        and direction in policy["spec"]["policyTypes"]
        and selects(policy["spec"]["podSelector"]["matchLabels"], labels)
    ]
    return not applying or any(
        port in [allowed["port"] for allowed in rule["ports"]]
        and (peers not in rule or any(_is_peer(peer, namespace, other) for peer in rule[peers]))
        for spec in applying
        for rule in spec.get(direction.lower(), [])
    )


def _is_peer(peer, own_namespace, pod):
    namespace, labels = pod
    name = "kubernetes.io/metadata.name"
    namespaces = peer.get("namespaceSelector", {"matchLabels": {name: own_namespace}})
    pods = peer.get("podSelector", {"matchLabels": {}})
    return selects(namespaces["matchLabels"], {name: namespace}) and selects(
        pods["matchLabels"], labels
    )
