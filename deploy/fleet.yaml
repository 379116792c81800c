# Servers that each run one match. docs/deploying.md says what to change.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: freerun
spec:
  replicas: 2
  template:
    spec:
      ports:
        - name: default
          portPolicy: Dynamic
          containerPort: 7777
          protocol: UDP
      health:
        initialDelaySeconds: 15
        periodSeconds: 5
        failureThreshold: 3
      counters:
        players:
          count: 0
          # The same as --max-players.
          capacity: 64
      template:
        metadata:
          annotations:
            prometheus.io/scrape: "true"
            prometheus.io/port: "9100"
        spec:
          containers:
            - name: freerun
              image: freerun:0.1.0
              args:
                - serve
                - course
                - --agones
                - --listen=0.0.0.0:7777
                - --key=/etc/freerun/server.key
                - --refuse-earlier-tokens
                - --metrics=0.0.0.0:9100
                - --max-players=64
              resources:
                requests:
                  cpu: 500m
                  memory: 128Mi
                limits:
                  memory: 256Mi
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                runAsNonRoot: true
              volumeMounts:
                - name: key
                  mountPath: /etc/freerun
                  readOnly: true
          volumes:
            - name: key
              secret:
                secretName: freerun-key
