apiVersion: v1
kind: Service
metadata:
  name: teahouse
spec:
  ports:
    - name: grpc
      port: 7700
      targetPort: grpc
      appProtocol: kubernetes.io/h2c
    - name: web
      port: 7780
      targetPort: web
      appProtocol: kubernetes.io/ws
