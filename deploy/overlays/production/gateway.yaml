# The certificate must name both hosts. A controller may refuse a GRPCRoute and an HTTPRoute on one.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata:
  name: teahouse
spec:
  gatewayClassName: teahouse
  listeners:
    - name: grpc
      hostname: teahouse.example.com
      port: 443
      protocol: HTTPS
      tls:
        mode: Terminate
        certificateRefs:
          - name: teahouse-tls
    - name: web
      hostname: web.teahouse.example.com
      port: 443
      protocol: HTTPS
      tls:
        mode: Terminate
        certificateRefs:
          - name: teahouse-tls
