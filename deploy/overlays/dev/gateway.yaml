apiVersion: apps/v1
kind: Deployment
metadata:
  name: teahouse-gateway
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: nginx
  template:
    metadata:
      labels:
        app.kubernetes.io/name: nginx
        app.kubernetes.io/part-of: teahouse
    spec:
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 101
        runAsGroup: 101
        fsGroup: 101
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: nginx
          image: nginx:1.30-alpine
          command: [nginx, -e, stderr, -c, /etc/gateway/nginx.conf]
          ports:
            - {name: grpc, containerPort: 7700}
            - {name: web, containerPort: 7780}
          readinessProbe:
            tcpSocket: {port: grpc}
            periodSeconds: 3
          resources:
            requests:
              cpu: 50m
              memory: 64Mi
            limits:
              memory: 512Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: config, mountPath: /etc/gateway, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: config
          configMap:
            name: teahouse-gateway
        - name: tmp
          emptyDir: {}
---
apiVersion: v1
kind: Service
metadata:
  name: teahouse-gateway
spec:
  selector:
    app.kubernetes.io/name: nginx
  ports:
    - {name: grpc, port: 7700, targetPort: grpc}
    - {name: web, port: 7780, targetPort: web}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: teahouse-gateway
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: nginx
  policyTypes: [Ingress, Egress]
  ingress:
    - ports:
        - port: 7700
        - port: 7780
  egress:
    - to:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: teahouse
      ports:
        - port: 7700
        - port: 7780
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: teahouse-from-gateway
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: teahouse
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: nginx
      ports:
        - port: 7700
        - port: 7780
