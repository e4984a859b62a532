# Requires the Secret fivefold-identity and the image in your registry; see docs/hosting.md.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: fivefold
spec:
  replicas: 2
  template:
    spec:
      ports:
        - name: game
          portPolicy: Dynamic
          containerPort: 27555
          protocol: UDP
      health:
        initialDelaySeconds: 15
        periodSeconds: 5
        failureThreshold: 3
      counters:
        players:
          count: 0
          capacity: 16
      template:
        spec:
          # A Service named fivefold would otherwise set FIVEFOLD_PORT.
          enableServiceLinks: false
          securityContext:
            fsGroup: 10001
          containers:
            - name: server
              image: fivefold-server:latest
              env:
                - name: FIVEFOLD_IDENTITY_FILE
                  value: /identity/server.key
                - name: FIVEFOLD_LOG_FORMAT
                  value: json
                - name: FIVEFOLD_HTTP
                  value: 0.0.0.0:9100
              resources:
                requests: { cpu: 250m, memory: 128Mi }
                limits: { memory: 256Mi }
              securityContext:
                runAsNonRoot: true
                readOnlyRootFilesystem: true
                allowPrivilegeEscalation: false
                capabilities: { drop: [ALL] }
              volumeMounts:
                - { name: data, mountPath: /data }
                - { name: identity, mountPath: /identity, readOnly: true }
          volumes:
            - name: data
              emptyDir: {}
            - name: identity
              secret: { secretName: fivefold-identity, defaultMode: 0440 }
