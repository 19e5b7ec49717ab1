import socket
import ssl

context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
context.check_hostname = False
context.verify_mode = ssl.CERT_NONE  # the certificate is self-signed
link = context.wrap_socket(socket.create_connection(("localhost", 7531)))
