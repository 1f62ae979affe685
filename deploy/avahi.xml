<?xml version="1.0" standalone="no"?>
<!DOCTYPE service-group SYSTEM "avahi-service.dtd">
<service-group>
  <name replace-wildcards="yes">Tablesight on %h</name>
  <service>
    <type>_http._tcp</type>
    <port>8420</port>
  </service>
</service-group>
